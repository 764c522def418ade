package dev.reeve.agent.context;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.config.NamedFiles;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.session.Confines;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.project.Workplace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Markdown files under a brain's {@code knowledge}. Each is named by its path there, without
 * the extension. Agents write them, so no link may lead out of that directory.
 */
public final class Knowledge {
  public static final String DIRECTORY = "knowledge";
  public static final String IN_JAIL = "/app/brain/" + DIRECTORY;
  public static final int LONGEST = 1 << 20;

  private static final String PROJECTS = "projects/";
  private static final String EXTENSION = ".md";
  private static final int MOST_LISTED = 50;
  private static final int MOST_ENTRIES = 20_000;
  private static final int LONGEST_HEAD = 4 * 1024;
  private static final int LONGEST_DESCRIPTION = 200;

  /** A line of the catalog. The path is the jail's. */
  public record Entry(String name, String description, String path) {}

  /** A file's first {@link #LONGEST} bytes. */
  public record Text(String content, boolean isWhole) {
    public String digest() {
      return Digests.of(content);
    }
  }

  private final WorkspaceText files;

  public Knowledge(Path brain) {
    files = new WorkspaceText(brain.resolve(DIRECTORY));
  }

  /**
   * A fenced session speaks to strangers, who must neither learn from the others nor teach them.
   */
  public static boolean isOpenTo(Confines confines) {
    return confines.fences().isEmpty();
  }

  /** The first entries for this session, its project's before those for all. */
  public static List<Entry> catalog(Role role, Workplace workplace, Confines confines) {
    if (!isOpenTo(confines)) {
      return List.of();
    }
    var knowledge = new Knowledge(role.brain());
    return knowledge.namesFor(workplace.projectName()).stream()
        .flatMap(name -> knowledge.entry(name).stream())
        .limit(MOST_LISTED)
        .toList();
  }

  public static boolean isFull(List<Entry> catalog) {
    return catalog.size() == MOST_LISTED;
  }

  /** What the names of a project's own knowledge start with. Empty for no project. */
  public static String prefixOf(@Nullable String project) {
    return project == null ? "" : PROJECTS + project + "/";
  }

  /**
   * The name that a person or a model means.
   *
   * @throws Failure if it could be no file's
   */
  public static String name(String given) {
    String name =
        given.strip().replaceFirst("^(/app/brain/)?knowledge/", "").replaceFirst("\\.md$", "");
    if (name.length() > 200
        || !name.matches(
            "[^./\\p{Cntrl}\\p{Cs}][^/\\p{Cntrl}\\p{Cs}]*(/[^./\\p{Cntrl}\\p{Cs}][^/\\p{Cntrl}\\p{Cs}]*)*")) {
      throw Failure.invalid(
          "invalid_name",
          "A name of knowledge is a relative path of up to 200 characters, such as deploy/staging,"
              + " no part of which starts with a dot.");
    }
    return name;
  }

  public static String pathOf(String name) {
    return IN_JAIL + "/" + name + EXTENSION;
  }

  /** A file such as {@code deploy.MD} goes by its whole name, and has no entry. */
  public List<String> names() {
    return names(_ -> true);
  }

  public List<String> namesFor(@Nullable String project) {
    String own = prefixOf(project);
    Predicate<String> isOwn = path -> project != null && (path + "/").startsWith(own);
    List<String> names = names(path -> !path.startsWith(PROJECTS) || isOwn.test(path));
    return Stream.concat(names.stream().filter(isOwn), names.stream().filter(isOwn.negate()))
        .toList();
  }

  /** By the time of the inode, which unlike that of the content no command can set back. */
  public List<String> changedSince(Instant instant) {
    return names().stream().filter(name -> changedAt(name).isAfter(instant)).toList();
  }

  /** Empty if it is missing or not text. */
  public Optional<Entry> entry(String name) {
    return read(name, LONGEST_HEAD)
        .map(head -> Skill.parse(name, head.content()).description().replaceFirst("^#+ ", ""))
        .map(words -> new Entry(name, Skill.oneLine(words, LONGEST_DESCRIPTION), pathOf(name)));
  }

  /** Empty if it is missing or not text. */
  public Optional<Text> read(String name) {
    return read(name, LONGEST);
  }

  private Optional<Text> read(String name, int mostBytes) {
    try {
      if (!files.hasFile(name + EXTENSION)) {
        return Optional.empty();
      }
      WorkspaceText.Start start = files.read(name + EXTENSION, mostBytes);
      return Optional.of(new Text(start.text(), start.isWhole()));
    } catch (IOException | InvalidPathException _) {
      return Optional.empty();
    }
  }

  private List<String> names(Predicate<String> entered) {
    if (!Files.isDirectory(files.workspace())) {
      return List.of();
    }
    return FileSearch.in(
            files.workspace(), entered, NamedFiles.MARKDOWN.asPredicate(), MOST_ENTRIES)
        .paths()
        .stream()
        .map(path -> path.replaceFirst("\\.md$", ""))
        .sorted()
        .toList();
  }

  private Instant changedAt(String name) {
    try {
      Path file = files.workspace().resolve(name + EXTENSION);
      return ((FileTime) Files.getAttribute(file, "unix:ctime", LinkOption.NOFOLLOW_LINKS))
          .toInstant();
    } catch (IOException | InvalidPathException _) {
      return Instant.MIN;
    }
  }
}
