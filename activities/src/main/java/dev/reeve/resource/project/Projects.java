package dev.reeve.resource.project;

import static dev.reeve.migrations.jooq.Tables.PROJECTS;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.failure.Failure;
import dev.reeve.migrations.jooq.tables.records.ProjectsRecord;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The directories that agents may be set to work in. */
public final class Projects {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");
  private static final int LONGEST_STEM = 56;

  private final Database database;
  private final WorkspaceGuard guard;
  private final Supplier<Optional<String>> head;
  private final BooleanSupplier inCluster;

  /** {@code head} gives the latest revision of the brain. */
  public Projects(
      Database database,
      WorkspaceGuard guard,
      Supplier<Optional<String>> head,
      BooleanSupplier inCluster) {
    this.inCluster = inCluster;
    this.head = head;
    this.database = database;
    this.guard = guard;
  }

  /** Finds the directory's project, or makes one. Without a name, the directory's own is used. */
  public Project register(String path, @Nullable String name) {
    if (name != null && !NAME.matcher(name).matches()) {
      throw Failure.invalid(
          "invalid_request",
          "name must be 1 to 64 letters, digits, '.', '_' and '-', starting with a letter or digit.");
    }
    Path directory = guard.admit(path);
    for (int attempt = 1; ; attempt++) {
      String candidate =
          name != null ? name : stem(directory) + (attempt == 1 ? "" : "-" + attempt);
      database
          .sql()
          .insertInto(PROJECTS)
          .set(PROJECTS.NAME, candidate)
          .set(PROJECTS.PATH, directory.toString())
          .onConflictDoNothing()
          .execute();
      Optional<Project> project =
          database
              .sql()
              .fetchOptional(PROJECTS, PROJECTS.PATH.eq(directory.toString()))
              .map(this::project);
      if (name != null && project.filter(found -> found.name().equals(name)).isEmpty()) {
        throw Failure.conflict(
            "project_exists",
            project
                .map(found -> directory + " is already the project " + found.name() + ".")
                .orElse("Another directory is already named " + name + "."));
      }
      if (project.isPresent()) {
        return project.get();
      }
    }
  }

  public Optional<Project> find(String name) {
    return database.sql().fetchOptional(PROJECTS, PROJECTS.NAME.eq(name)).map(this::project);
  }

  public Project get(String name) {
    return Optional.of(name)
        .filter(NAME.asMatchPredicate())
        .flatMap(this::find)
        .orElseThrow(
            () -> Failure.notFound("project_not_found", "There is no project " + name + "."));
  }

  /**
   * Pins the project, or with null lets it follow the head, by compare-and-set.
   *
   * @throws Failure {@code revision_conflict} if another has done either since it was read
   */
  public Project repin(Project seen, @Nullable String revision) {
    return database
        .sql()
        .update(PROJECTS)
        .set(PROJECTS.PINNED, revision)
        .where(
            PROJECTS.NAME.eq(seen.name()),
            seen.pinned() ? PROJECTS.PINNED.eq(seen.revision()) : PROJECTS.PINNED.isNull())
        .returning()
        .fetchOptional(this::project)
        .orElseThrow(() -> moved(get(seen.name())));
  }

  public static Failure moved(Project project) {
    return Failure.conflict(
        "revision_conflict",
        "%s is at %.12s by now. Look again, and choose anew."
            .formatted(project.name(), project.revision()));
  }

  public Page<Project> list(Paging paging) {
    return paging.fetch(
        database.sql().selectFrom(PROJECTS).where(), PROJECTS.POSITION, this::project);
  }

  public Optional<Project> at(String path) {
    return database.sql().fetchOptional(PROJECTS, PROJECTS.PATH.eq(path)).map(this::project);
  }

  /** The names of those whose directories this host has. */
  List<String> onThisDisk() {
    return database.sql().selectFrom(PROJECTS).fetch().stream()
        .filter(row -> Files.isDirectory(Path.of(row.getPath())))
        .map(ProjectsRecord::getName)
        .toList();
  }

  /** The project, for work that may begin. In a cluster, its own host checks the directory. */
  public Project usable(String name) {
    return inCluster.getAsBoolean() ? known(name) : here(name);
  }

  private Project known(String name) {
    return find(name)
        .orElseThrow(() ->
            Failure.invalid(
                "unknown_project",
                "There is no project "
                    + name
                    + ". Register its directory with `reeve projects add`."));
  }

  /**
   * The project, with its directory checked again, since that may have been moved or replaced by a
   * link.
   */
  public Project here(String name) {
    Project project = known(name);
    String path = project.path();
    Path directory = guard.admit(path);
    if (!directory.toString().equals(path)) {
      throw Failure.invalid(
          "invalid_workspace",
          path + " has become a link to " + directory + ". Register that directory instead.");
    }
    return project;
  }

  private static String stem(Path directory) {
    String stem =
        String.valueOf(directory.getFileName())
            .replaceAll("[^A-Za-z0-9._-]+", "-")
            .replaceAll("^[._-]+|-+$", "");
    return stem.isEmpty() ? "project" : stem.substring(0, Math.min(stem.length(), LONGEST_STEM));
  }

  private Project project(ProjectsRecord row) {
    String pin = row.getPinned();
    return new Project(
        row.getName(),
        row.getPath(),
        row.getCreatedAt(),
        pin == null ? head.get().orElse(null) : pin,
        pin != null);
  }
}
