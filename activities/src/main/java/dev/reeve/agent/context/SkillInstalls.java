package dev.reeve.agent.context;

import dev.reeve.base.config.Suggestion;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.brain.SkillProjects;
import dev.reeve.resource.revision.Sync;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Which projects have which of a brain's skills. */
public final class SkillInstalls {
  private static final int LONGEST_LIST = 1 << 20;

  /** The projects are null for a skill that every session has. */
  public record Installed(String name, String description, @Nullable List<String> projects) {}

  private final Path brain;
  private final Sync sync;

  public SkillInstalls(Path brain, Sync sync) {
    this.sync = sync;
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
  public synchronized Installed install(String skill, String project) throws InterruptedException {
    SortedSet<String> projects = projectsOf(folder(skill)).orElseGet(TreeSet::new);
    projects.add(project);
    return store(skill, projects);
  }

  public synchronized Installed uninstall(String skill, String project)
      throws InterruptedException {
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

  /** It is committed, since a turn that works on a clone sees only that. */
  private Installed store(String skill, SortedSet<String> projects) throws InterruptedException {
    sync.write(
        folder(skill).resolve(SkillProjects.FILE),
        SkillProjects.format(projects),
        "Set the projects that have " + skill);
    return show(skill);
  }

  private Installed show(String skill) {
    try {
      String head = new WorkspaceText(brain).read("skills/" + skill + "/SKILL.md", 8192).text();
      return new Installed(
          skill,
          Skill.parse(skill, head).description(),
          projectsOf(brain.resolve("skills").resolve(skill)).map(List::copyOf).orElse(null));
    } catch (IOException | Failure e) {
      return new Installed(skill, "Left out: " + e.getMessage(), List.of());
    }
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
    Path file = folder.resolve(SkillProjects.FILE);
    if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      return Optional.empty();
    }
    try {
      String text = new WorkspaceText(folder).read(SkillProjects.FILE, LONGEST_LIST).text();
      return Optional.of(SkillProjects.parse(text));
    } catch (IOException e) {
      throw Failure.invalid("invalid_skill", file + " cannot be read: " + e.getMessage());
    }
  }
}
