package dev.reeve.resource.revision;

import dev.reeve.base.failure.Failure;
import dev.reeve.resource.brain.Surface;
import dev.reeve.resource.forge.Remote;
import dev.reeve.resource.project.Project;
import dev.reeve.resource.project.Projects;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Commits that contend with the active revision: pinning, activating and undoing them. */
public record Candidates(
    Repository repository, Surface surface, Upstream upstream, Sync sync, Projects projects) {
  private static final Pattern RANGE =
      Pattern.compile("(?:(\\w[\\w./~^+-]{0,199}?)\\.\\.)?(\\w[\\w./~^+-]{0,199})");

  /**
   * A commit and the one that it is measured against.
   *
   * @param branch of the remote, if the change was named by one
   */
  public record Contest(
      String incumbent, String candidate, String subject, @Nullable String branch) {}

  public Commits commits() {
    return new Commits(repository);
  }

  /** A null project stands for the sessions that have none. */
  public String active(@Nullable String project) {
    String revision = project == null ? null : projects.get(project).revision();
    return repository.share(revision == null ? repository.requireHead() : revision);
  }

  /**
   * Fixes what a name stands for now: a branch of the remote, or else a revision of the brain. One
   * that is not merged yet contends as its merge into the active revision.
   */
  public Contest pin(String change, @Nullable String project) throws InterruptedException {
    Matcher range = RANGE.matcher(change);
    if (!range.matches()) {
      throw unknown();
    }
    String name = range.group(2);
    return sync.exclusively(main -> {
      Optional<Remote> remote = upstream.remote();
      String tip =
          remote.isEmpty() || name.equals(main)
              ? null
              : upstream.fetch(remote.get(), name, name).commit();
      String commit = tip == null ? resolve(name) : tip;
      String subject =
          "%.400s".formatted(repository.git().run("log", "-1", "--format=%s", commit).strip());
      String active = active(project);
      if (!repository.isAncestor(commit, active)) {
        String merged = join(active, commit, "Merge " + name);
        return new Contest(active, commits().keep(merged), subject, tip == null ? null : name);
      }
      String before = resolve(range.group(1) == null ? commit + "^" : range.group(1));
      if (!repository.isAncestor(before, commit)) {
        throw Failure.invalid("invalid_request", "In A..B, A must come before B.");
      }
      if (!isActive(project, before, commit)) {
        throw Failure.conflict("change_undone", "That change was merged, and has been undone.");
      }
      return new Contest(before, commit, subject, null);
    });
  }

  /** Whether the active revision holds the change, merged or squashed, and not undone. */
  public boolean isActive(@Nullable String project, String incumbent, String candidate) {
    String active = active(project);
    try {
      return replayed(incumbent, candidate, active).changed().isEmpty();
    } catch (Failure failure) {
      if (failure.code().equals(Merge.CONFLICT)) {
        return repository.isAncestor(candidate, active);
      }
      throw failure;
    }
  }

  /**
   * Makes that very commit active, if the incumbent still is. Safe to repeat. Returns what was
   * done, in a sentence.
   *
   * @throws Failure {@code revision_conflict} if anything but the push surface has changed since
   */
  public String activate(@Nullable String name, String incumbent, String candidate)
      throws InterruptedException {
    Project project = name == null ? null : projects.get(name);
    if (project != null && project.pinned()) {
      if (incumbent.equals(project.revision())) {
        var _ = projects.repin(project, candidate);
      } else if (!candidate.equals(project.revision())) {
        throw Projects.moved(project);
      }
      return "%s is pinned to %.12s.".formatted(name, candidate);
    }
    String note = sync.exclusively(main -> merge(main, incumbent, candidate));
    if (!repository.isAncestor(candidate, repository.requireHead())) {
      throw Failure.unavailable(
          "brain_behind", "It is pushed, but not taken in yet. " + sync.status().problem());
    }
    return "Merged %.12s into the brain%s.".formatted(candidate, note);
  }

  /** A commit on top of the candidate that has the incumbent's files. */
  public String inverse(String incumbent, String candidate, String message) {
    return commits().keep(repository.commit(repository.tree(incumbent), message, candidate));
  }

  /** Closes the branch's pull request, if one is open. */
  public void close(String branch, String why) throws InterruptedException {
    Optional<Remote> remote = upstream.remote();
    if (remote.isPresent()) {
      upstream.forge(remote.get()).close(branch, why);
    }
  }

  private String merge(String main, String incumbent, String candidate)
      throws IOException, InterruptedException {
    String head = repository.requireHead();
    if (repository.isAncestor(candidate, head)) {
      return "";
    }
    String message = "Activate %.12s".formatted(candidate);
    expect(incumbent, head);
    Optional<Remote> remote = upstream.remote();
    if (remote.isPresent()) {
      Upstream.Tip tip = upstream.fetch(remote.get(), main, main);
      String theirs = tip.commit();
      // Otherwise the push would take commits of the operator's along.
      if (theirs != null && repository.isAncestor(incumbent, theirs)) {
        if (!repository.isAncestor(candidate, theirs)) {
          expect(incumbent, theirs);
          upstream.push(remote.get(), join(theirs, candidate, message), main, tip);
        }
        return ", and pushed it to " + remote.get().address();
      }
    }
    sync.checkout().advance(main, head, join(head, candidate, message));
    return remote.isEmpty() ? "" : ". It is not pushed, since commits of yours are not";
  }

  private void expect(String incumbent, String found) {
    List<String> moved =
        commits().changed(incumbent, found).stream().filter(path -> !surface.holds(path)).toList();
    if (!moved.isEmpty() || !repository.isAncestor(incumbent, found)) {
      throw Failure.conflict(
          "revision_conflict",
          "The brain has moved from %.12s, which the candidate was made for, to %.12s. Start anew."
              .formatted(incumbent, found));
    }
  }

  /** The commit itself if it follows {@code onto}, and otherwise a merge of the two. */
  private String join(String onto, String commit, String message) {
    String fork =
        repository
            .git()
            .ask("merge-base", onto, commit)
            .orElseThrow(() ->
                Failure.invalid(
                    "unrelated_history", "The change has no history in common with the brain."));
    return fork.equals(onto)
        ? commit
        : repository.commit(replayed(fork, commit, onto), message, onto, commit);
  }

  private Tree replayed(String base, String commit, String onto) {
    return Merge.of(repository, repository.tree(base), repository.tree(commit), onto, _ -> false);
  }

  private String resolve(String name) {
    return repository.resolve(name).orElseThrow(Candidates::unknown);
  }

  private static Failure unknown() {
    return Failure.notFound(
        "revision_not_found",
        "The change must be a branch of the brain or of its remote, a commit with a parent, or A..B.");
  }
}
