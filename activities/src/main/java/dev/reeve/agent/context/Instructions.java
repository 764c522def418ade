package dev.reeve.agent.context;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.reeve.resource.project.Workplace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A workspace's AGENTS.md files and their kin, from the widest scope to the narrowest. */
public final class Instructions {
  /**
   * One file.
   *
   * @param path relative to the workspace, as is the scope
   * @param scope the directory that it applies to, which is {@code .} or above for all of it
   * @param text empty if there was no room for it, so that the agent must read the file
   */
  public record Document(String path, String scope, String text) {
    boolean isNested() {
      return !scope.startsWith(".");
    }
  }

  private static final String FILE = "AGENTS.md";
  private static final List<String> AT_ROOT = List.of(FILE, "CLAUDE.md", ".claude/CLAUDE.md");
  private static final Set<String> OTHERS_CODE =
      Set.of("node_modules", "vendor", "third_party", "venv", "target", "build", "dist");
  private static final int LONGEST = 64 * 1024;
  private static final int ROOM_FOR_NESTED = 32 * 1024;
  private static final int MOST_NESTED = 100;
  private static final int MOST_ENTRIES = 10_000;
  private static final int CHEAP_ENTRIES = 300;

  private static final Cache<Path, List<String>> LARGE_WORKSPACES =
      Caffeine.newBuilder().maximumSize(256).expireAfterWrite(Duration.ofMinutes(1)).build();

  private final List<Document> documents = new ArrayList<>();

  /** A file that only imports AGENTS.md is the usual way to share it. */
  private final Set<String> said = new HashSet<>(List.of("", "@AGENTS.md"));

  private final Consumer<String> notices;

  private Instructions(Consumer<String> notices) {
    this.notices = notices;
  }

  /** Whatever has to be left out is told to {@code notices}. */
  public static List<Document> of(Workplace workplace, Consumer<String> notices) {
    Path workspace = workplace.workspace();
    if (!Files.isDirectory(workspace)) {
      return List.of();
    }
    var instructions = new Instructions(notices);
    if (workplace.project() != null && !workplace.isWorktree()) {
      for (Path above : repositoryAbove(workspace)) {
        instructions.addWide(new WorkspaceText(above), FILE, workspace.relativize(above) + "/");
      }
    }
    var files = new WorkspaceText(workspace);
    AT_ROOT.forEach(path -> instructions.addWide(files, path, ""));
    if (!files.hasFile(FILE)) {
      Stream.of("agents.md", "Agents.md", "AGENTS.MD", "AGENTS.md.txt")
          .filter(files::hasFile)
          .forEach(path -> notices.accept(path + " was left out: name it exactly " + FILE + "."));
    }
    instructions.addNested(files);
    return List.copyOf(instructions.documents);
  }

  /** The directories from the root of a repository that holds the workspace down to its parent. */
  private static List<Path> repositoryAbove(Path workspace) {
    List<Path> above = new ArrayList<>();
    Path directory = workspace;
    while (!Files.exists(directory.resolve(".git"))) {
      directory = directory.getParent();
      if (directory == null) {
        return List.of();
      }
      above.addFirst(directory);
    }
    return Collections.unmodifiableList(above);
  }

  private void addWide(WorkspaceText files, String path, String up) {
    String text = files.hasFile(path) ? read(files, path, up + path) : "";
    if (said.add(text)) {
      documents.add(
          new Document(up + path, up.isEmpty() ? "." : up.substring(0, up.length() - 1), text));
    }
  }

  private void addNested(WorkspaceText files) {
    List<String> paths = nested(files);
    if (paths.size() > MOST_NESTED) {
      notices.accept("Only the first %d nested %s files are given.".formatted(MOST_NESTED, FILE));
    }
    int room = ROOM_FOR_NESTED;
    for (String path : paths.stream().limit(MOST_NESTED).filter(files::hasFile).toList()) {
      String scope = path.substring(0, path.lastIndexOf('/'));
      if (room <= 0) {
        documents.add(new Document(path, scope, ""));
        continue;
      }
      String text = read(files, path, path);
      if (!text.isEmpty() && !said.contains(text)) {
        room -= text.length();
        documents.add(new Document(path, scope, room < 0 ? "" : text));
      }
    }
  }

  private static List<String> nested(WorkspaceText files) {
    List<String> known = LARGE_WORKSPACES.getIfPresent(files.workspace());
    if (known != null) {
      return known;
    }
    FileSearch search =
        FileSearch.in(
            files.workspace(),
            directory -> !OTHERS_CODE.contains(directory.substring(directory.lastIndexOf('/') + 1)),
            path -> path.endsWith("/" + FILE),
            MOST_ENTRIES);
    if (search.entries() > CHEAP_ENTRIES) {
      LARGE_WORKSPACES.put(files.workspace(), search.paths());
    }
    return search.paths();
  }

  private String read(WorkspaceText files, String path, String shown) {
    try {
      WorkspaceText.Start start = files.read(path, LONGEST);
      if (!start.isWhole() && !said.contains(start.text().strip())) {
        notices.accept("Only the first %d KiB of %s were read.".formatted(LONGEST / 1024, shown));
      }
      return start.text().strip();
    } catch (IOException e) {
      notices.accept(shown + " was left out: " + e.getMessage());
      return "";
    }
  }
}
