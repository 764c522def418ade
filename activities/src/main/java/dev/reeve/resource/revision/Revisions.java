package dev.reeve.resource.revision;

import com.google.common.base.Splitter;
import dev.reeve.base.db.Page;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.brain.Surface;
import dev.reeve.resource.project.Project;
import dev.reeve.resource.project.Projects;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The brain's commits, and which of them each project is at. */
public final class Revisions {
  private static final Pattern NAME = Pattern.compile("\\w[\\w./~^-]{0,199}");
  private static final Pattern CURSOR = Pattern.compile("(\\p{XDigit}{40,64})\\.(\\d{1,9})");

  /** One commit of the brain. */
  public record Revision(String id, Instant committedAt, String author, String subject) {}

  /** What changed between two revisions. */
  public record Diff(String from, String to, String patch) {}

  private final Repository repository;
  private final Surface surface;
  private final Projects projects;

  public Revisions(Repository repository, Surface surface, Projects projects) {
    this.surface = surface;
    this.repository = repository;
    this.projects = projects;
  }

  /** Newest first. The cursor holds its start, so a sync between two pages shifts nothing. */
  public Page<Revision> history(@Nullable String cursor, int limit) {
    Matcher place = CURSOR.matcher(cursor == null ? repository.requireHead() + ".0" : cursor);
    if (!place.matches()) {
      throw Failure.invalid("invalid_query", "cursor must be the \"next\" of an earlier page.");
    }
    String start = resolve(place.group(1));
    int skipped = Integer.parseInt(place.group(2));
    String log =
        repository
            .git()
            .run(
                "rev-list",
                "--date-order",
                "--no-commit-header",
                "--format=%H%x00%ct%x00%an%x00%s",
                "--skip=" + skipped,
                "--max-count=" + (limit + 1),
                start);
    List<Revision> found =
        Splitter.on('\n')
            .omitEmptyStrings()
            .splitToStream(log)
            .map(line -> line.split("\0", 4))
            .map(it ->
                new Revision(it[0], Instant.ofEpochSecond(Long.parseLong(it[1])), it[2], it[3]))
            .toList();
    return found.size() > limit
        ? new Page<>(found.subList(0, limit), start + "." + (skipped + limit))
        : new Page<>(found, null);
  }

  /** Without {@code to}, up to the head. Without {@code from}, what {@code to} itself changed. */
  public Diff diff(@Nullable String from, @Nullable String to) {
    String newer = to == null ? repository.requireHead() : resolve(to);
    String older =
        from == null
            ? repository.resolve(newer + "^").orElse(Repository.hash(newer, "tree", new byte[0]))
            : resolve(from);
    return new Diff(
        older,
        newer,
        repository.git().run("diff-tree", "-r", "--patch", "--find-renames", older, newer));
  }

  /**
   * Holds a project at a revision, by default its active one.
   *
   * @param expected the active revision that the caller saw, if it is to be checked
   */
  public Project pin(String name, @Nullable String revision, @Nullable String expected) {
    Project project = expecting(name, expected);
    return pin(project, revision == null ? active(project) : resolve(revision));
  }

  /**
   * Pins a project to a revision before its active one. By default that undoes the last change off
   * the surface, since most revisions only sync what agents wrote down.
   */
  public Project rollback(String name, @Nullable String revision, @Nullable String expected) {
    Project project = expecting(name, expected);
    String active = active(project);
    String target =
        revision == null
            ? repository
                .latestOff(surface, "--first-parent", active)
                .flatMap(change -> repository.resolve(change + "^"))
                .orElse(active)
            : resolve(revision);
    if (target.equals(active) || !repository.isAncestor(target, active)) {
      throw Failure.conflict(
          "not_an_earlier_revision",
          revision == null
              ? "Nothing off the push surface was changed up to %.12s, which %s is at. Name a revision."
                  .formatted(active, name)
              : "%s does not come before %.12s, which %s is at.".formatted(revision, active, name));
    }
    return pin(project, target);
  }

  public Project follow(String name, @Nullable String expected) {
    return projects.repin(expecting(name, expected), null);
  }

  /** The commit of this name, which a ref now keeps, whatever becomes of its branch. */
  public String keep(String revision) {
    String commit = resolve(revision);
    repository.git().run("update-ref", "refs/reeve/pinned/" + commit, commit);
    return repository.share(commit);
  }

  private Project pin(Project project, String commit) {
    return projects.repin(project, keep(commit));
  }

  private Project expecting(String name, @Nullable String expected) {
    Project project = projects.get(name);
    if (expected != null && !resolve(expected).equals(project.revision())) {
      throw Projects.moved(project);
    }
    return project;
  }

  private String active(Project project) {
    return project.revision() == null ? repository.requireHead() : project.revision();
  }

  private String resolve(String name) {
    return Optional.of(name)
        .filter(NAME.asMatchPredicate())
        .flatMap(repository::resolve)
        .orElseThrow(() ->
            Failure.notFound(
                "revision_not_found",
                "The brain has no such revision. `reeve brain history` lists them."));
  }
}
