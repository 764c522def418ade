package dev.reeve.agent.context;

import com.google.common.base.CharMatcher;
import dev.reeve.base.config.NamedFiles;
import dev.reeve.resource.brain.Focus;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.project.Workplace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The catalog of the brain's and the workspace's skills, from which the model picks what to read.
 * Every harness gets this one, since a CLI's own would ignore the role's focus and run what a
 * skill's file says without asking.
 */
public final class Skills {
  private static final String FILE = "SKILL.md";
  private static final int MOST_SKILLS = 50;
  private static final int MOST_ENTRIES = 5_000;
  private static final int LONGEST_HEAD = 8 * 1024;
  private static final int LONGEST_TEXT = 64 * 1024;

  /**
   * A place that has skills.
   *
   * @param shownAs what stands before a path within it, in the jail
   */
  private record Shelf(
      String owner, WorkspaceText files, List<String> directories, String shownAs) {
    static Shelf ofBrain(Role role) {
      return new Shelf(
          "brain",
          new WorkspaceText(role.brain()),
          List.of("skills"),
          Focus.SKILLS.getParent() + "/");
    }

    static Shelf of(Workplace workplace) {
      return new Shelf(
          "workspace",
          new WorkspaceText(workplace.workspace()),
          List.of(".claude/skills", ".agents/skills"),
          "");
    }

    /** A workspace's skills are its own. */
    boolean isInstalled(Folder folder, Workplace workplace) {
      return shownAs.isEmpty()
          || SkillInstalls.isFor(files.workspace().resolve(folder.path()), workplace.skillsOf());
    }

    List<Folder> folders(Consumer<String> notices) {
      List<Folder> folders = new ArrayList<>();
      for (String directory : directories) {
        try {
          if (Files.isDirectory(files.workspace().resolve(directory))) {
            files.list(directory, MOST_ENTRIES).stream()
                .filter(CharMatcher.javaIsoControl()::matchesNoneOf)
                .forEach(name -> folders.add(new Folder(name, directory + "/" + name)));
          }
        } catch (IOException e) {
          notices.accept(shownAs + directory + " was left out: " + e.getMessage());
        }
      }
      return folders;
    }
  }

  private record Folder(String name, String path) {
    String file() {
      return path + "/" + FILE;
    }
  }

  /** A skill of the catalog, with the path of its file as the jail knows it. */
  public record Listed(String name, String description, String path) {}

  private record Shown(String path, String words) {}

  private Skills() {}

  /** The names of the folders, in focus or not. */
  public static List<String> names(Role role, Workplace workplace) {
    return List.of(Shelf.ofBrain(role), Shelf.of(workplace)).stream()
        .flatMap(shelf -> shelf.folders(_ -> {}).stream())
        .map(Folder::name)
        .toList();
  }

  /** The folders of the brain that a jail must not show: out of focus, or other projects'. */
  public static List<Path> hidden(Role role, Workplace workplace) {
    return Shelf.ofBrain(role).folders(_ -> {}).stream()
        .flatMap(folder -> {
          Path path = role.brain().resolve(folder.path());
          if (!SkillInstalls.isFor(path, workplace.skillsOf())) {
            return real(path).stream();
          }
          return role.focus().includes(folder.name()) || Files.isSymbolicLink(path)
              ? Stream.empty()
              : Stream.of(path).filter(Files::isDirectory);
        })
        .toList();
  }

  private static Optional<Path> real(Path folder) {
    try {
      return Optional.of(folder.toRealPath());
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /** The skills that the catalog lists, the brain's first. */
  public static List<Listed> listed(Role role, Workplace workplace) {
    return Stream.of(Shelf.ofBrain(role), Shelf.of(workplace))
        .flatMap(shelf -> entries(shelf, role, workplace, true, _ -> {}).entrySet().stream())
        .map(it -> new Listed(it.getKey().name(), it.getKey().description(), it.getValue().path()))
        .toList();
  }

  /** The sections of the prompt, each after an empty line. Empty if there are no skills. */
  static String catalog(Role role, Workplace workplace, Consumer<String> notices) {
    boolean canRead = role.hasTool("read_file") || role.hasTool("shell");
    if (!canRead && role.focus().equals(Focus.EVERYTHING)) {
      return "";
    }
    var sections = new StringBuilder();
    for (Shelf shelf : List.of(Shelf.ofBrain(role), Shelf.of(workplace))) {
      Map<Skill, Shown> entries = entries(shelf, role, workplace, canRead, notices);
      if (!entries.isEmpty()) {
        sections
            .append("\n\n# The %s's skills\n".formatted(shelf.owner()))
            .append(canRead ? "\nWhen one fits the task, read its file first.\n" : "");
        entries.values().forEach(entry -> sections.append('\n').append(entry.words()));
      }
    }
    return sections.toString().stripTrailing();
  }

  /** A role that cannot read a skill's file is given its text. */
  private static Map<Skill, Shown> entries(
      Shelf shelf, Role role, Workplace workplace, boolean canRead, Consumer<String> notices) {
    Map<Skill, Shown> entries = new LinkedHashMap<>();
    for (Folder folder : shelf.folders(notices)) {
      String shown = shelf.shownAs() + folder.file();
      try {
        if (!role.focus().includes(folder.name()) || !shelf.isInstalled(folder, workplace)) {
          continue;
        }
        if (!shelf.files().hasFile(folder.file())) {
          Path directory = shelf.files().workspace().resolve(folder.path());
          if (NamedFiles.ofMarkdown(directory).lookalikeOf(FILE).isPresent()) {
            notices.accept(shown + " was left out: the file's name must be exactly SKILL.md.");
          }
          continue;
        }
        if (entries.size() == MOST_SKILLS) {
          notices.accept(
              "Only the first %d of the %s's skills are listed."
                  .formatted(MOST_SKILLS, shelf.owner()));
          break;
        }
        WorkspaceText.Start start =
            shelf.files().read(folder.file(), canRead ? LONGEST_HEAD : LONGEST_TEXT);
        if (start.text().isBlank()) {
          throw new IOException("it is empty.");
        }
        if (!canRead && !start.isWhole()) {
          notices.accept(
              "Only the first %d KiB of %s were read.".formatted(LONGEST_TEXT / 1024, shown));
        }
        Skill skill = Skill.parse(folder.name(), start.text());
        entries.putIfAbsent(
            skill,
            new Shown(
                shown,
                canRead
                    ? "- %s (%s): %s".formatted(skill.name(), shown, skill.description())
                    : "## %s\n\n%s\n".formatted(skill.name(), start.text().strip())));
      } catch (IOException | InvalidPathException e) {
        notices.accept(shown + " was left out: " + e.getMessage());
      }
    }
    return entries;
  }
}
