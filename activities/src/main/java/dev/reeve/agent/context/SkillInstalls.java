package dev.reeve.agent.context;

import dev.reeve.base.config.Suggestion;
import dev.reeve.base.config.TextFile;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.git.Git;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which projects have which of a brain's skills. A file beside {@code SKILL.md} names them, so that
 * the skill stays as its author wrote it and the list has the brain's history.
 */
public final class SkillInstalls {
  private static final String FILE = ".projects";

  /** The projects are null for a skill that every session has. */
  public record Installed(String name, String description, @Nullable List<String> projects) {}

  private final Path brain;
  private final Git git;

  public SkillInstalls(Path brain, Git git) {
    this.git = git;
    this.brain = brain;
  }

  /** A list that cannot be read names no project. */
  static boolean isFor(Path folder, @Nullable String project) {
    try {
      return projectsOf(folder)
          .map(names -> project != null && names.contains(project))
          .orElse(true);
    } catch (Failure _) {
      return false;
    }
  }

  /** Those that a project has, or with null all. */
  public Page<Installed> list(@Nullable String project, Paging paging) {
    Page<String> names =
        paging.slice(
            names().stream()
                .filter(name ->
                    project == null || isFor(brain.resolve("skills").resolve(name), project))
                .toList());
    return new Page<>(names.items().stream().map(this::show).toList(), names.next());
  }

  /** A skill that every session had is then that project's alone. */
  public synchronized Installed install(String skill, String project) {
    SortedSet<String> projects = projectsOf(folder(skill)).orElseGet(TreeSet::new);
    projects.add(project);
    return store(skill, projects);
  }

  public synchronized Installed uninstall(String skill, String project) {
    SortedSet<String> projects =
        projectsOf(folder(skill))
            .orElseThrow(() ->
                Failure.conflict(
                    "skill_for_all",
                    "Every project has %s. Install it for those that should keep it."
                        .formatted(skill)));
    projects.remove(project);
    return store(skill, projects);
  }

  private Installed store(String skill, SortedSet<String> projects) {
    Path file = folder(skill).resolve(FILE);
    try {
      Path draft = file.resolveSibling(FILE + "." + ProcessHandle.current().pid());
      Files.writeString(
          draft,
          projects.stream()
              .map(project -> project + "\n")
              .collect(Collectors.joining("", "# Only these projects have this skill.\n", "")));
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + file, e);
    }
    commit(skill, file);
    return show(skill);
  }

  /** A turn that works on a clone sees only what is committed. No other edit is taken along. */
  private void commit(String skill, Path file) {
    String path = ":(literal)" + brain.relativize(file);
    git.run("add", "--force", "--", path);
    if (!git.run("diff", "--cached", "--name-only", "--", path).isBlank()) {
      git.run("commit", "--quiet", "--message", "Set the projects that have " + skill, "--", path);
    }
  }

  private Installed show(String skill) {
    String description;
    try {
      String head = new WorkspaceText(brain).read("skills/" + skill + "/SKILL.md", 8192).text();
      description = Skill.parse(skill, head).description();
    } catch (IOException e) {
      description = "Left out: " + e.getMessage();
    }
    return new Installed(
        skill,
        description,
        projectsOf(brain.resolve("skills").resolve(skill)).map(List::copyOf).orElse(null));
  }

  private Path folder(String skill) {
    List<String> names = names();
    if (!names.contains(skill)) {
      throw Failure.notFound(
          "skill_not_found",
          "There is no skill %s in %s. %s"
              .formatted(skill, brain.resolve("skills"), Suggestion.among(skill, names)));
    }
    return brain.resolve("skills").resolve(skill);
  }

  private List<String> names() {
    Path skills = brain.resolve("skills");
    return FileSearch.in(
            skills,
            _ -> false,
            name -> Files.exists(skills.resolve(name).resolve("SKILL.md")),
            5_000)
        .paths();
  }

  private static Optional<SortedSet<String>> projectsOf(Path folder) {
    Path file = folder.resolve(FILE);
    if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      return Optional.empty();
    }
    // In a clone an agent could leave a pipe, on which a read would wait for ever.
    if (!Files.isRegularFile(file)) {
      return Optional.of(new TreeSet<>());
    }
    return Optional.of(
        new TextFile(file.toString(), "invalid_skill")
            .read(file)
            .orElse("")
            .lines()
            .map(line -> line.replaceFirst("#.*", "").strip())
            .filter(line -> !line.isEmpty())
            .collect(Collectors.toCollection(TreeSet::new)));
  }
}
