package dev.reeve.resource.revision;

import dev.reeve.base.failure.Failure;
import dev.reeve.record.action.Action;
import dev.reeve.resource.forge.Changes;
import dev.reeve.resource.forge.Forge;
import dev.reeve.resource.forge.Remote;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a clone's changes into a branch, and that into a pull request or a merge. */
public final class Proposals {
  /** A forge may run what these hold as soon as a branch is pushed, before anyone has read it. */
  private static final Pattern RUN_BY_FORGES = Pattern.compile("(?is)\\..*|(.*/)?docker/.*");

  /**
   * What a clone holds.
   *
   * @param commit on the branch, and null if nothing was changed
   */
  public record Draft(
      String branch,
      String base,
      @Nullable String commit,
      List<String> paths,
      List<LeftOut> leftOut) {}

  private final Repository repository;
  private final Upstream upstream;
  private final Sync sync;
  private final Clones clones;

  public Proposals(Repository repository, Upstream upstream, Sync sync) {
    this.repository = repository;
    this.upstream = upstream;
    this.sync = sync;
    clones = new Clones(repository);
  }

  /** Commits the clone to the session's branch. The same files give the same commit again. */
  public Draft draft(Path clone, @Nullable String project, String session, String title) {
    Clones.Work work = clones.work(clone, project);
    Tree tree = work.tree();
    // Dots can make a name that git refuses.
    String branch = "reeve/" + session.replace('.', '+');
    if (tree.changed().isEmpty()) {
      return new Draft(branch, tree.origin(), null, List.of(), work.leftOut());
    }
    String ref = "refs/heads/" + branch;
    if (repository.git().ask("symbolic-ref", "--quiet", "HEAD").equals(Optional.of(ref))) {
      throw Failure.conflict(
          "brain_busy", "The running brain is on the branch " + branch + ". Switch it back.");
    }
    String commit =
        repository
            .resolve(ref)
            .filter(last -> repository.resolve(last + "^").equals(Optional.of(tree.origin())))
            .filter(last -> repository.tree(last).differingFrom(tree).isEmpty())
            .orElseGet(() -> repository.commit(tree, title, tree.origin()));
    repository.git().run("update-ref", "-m", "reeve: propose", ref, commit);
    return new Draft(branch, tree.origin(), commit, tree.changed(), work.leftOut());
  }

  /** What publishing the draft's commit would do. It may ask the remote's host for its kind. */
  public Action.Proposal describe(String tool, Draft draft, String commit)
      throws InterruptedException {
    Remote remote = upstream.orItself();
    upstream.copyToMirror(remote, commit, "shown/" + commit);
    String diff = Changes.between(remote.mirror(), draft.base(), commit, Instant.EPOCH);
    remote.mirror().drop("reeve/shown/" + commit);
    Action.Proposal.Review review;
    if (!upstream.forge(remote).takesPullRequests()) {
      review = Action.Proposal.Review.CARD;
    } else if (draft.paths().stream().anyMatch(RUN_BY_FORGES.asMatchPredicate())) {
      review = Action.Proposal.Review.CARD_THEN_FORGE;
    } else {
      review = Action.Proposal.Review.FORGE;
    }
    return new Action.Proposal(tool, remote.address(), draft.branch(), commit, review, diff);
  }

  /** Safe to repeat. Returns what was done, in a sentence. */
  public String publish(Action.Proposal proposal, String title, String body)
      throws InterruptedException {
    return sync.exclusively(main -> {
      Optional<Remote> remote = upstream.remote();
      if (remote.isEmpty() && proposal.review() != Action.Proposal.Review.CARD) {
        throw Failure.conflict("remote_removed", "The brain has no remote any more.");
      }
      if (remote.isEmpty()) {
        String head = repository.requireHead();
        String merged = replay(proposal.commit(), head, title);
        sync.checkout().advance(main, head, merged);
        return "Merged into the brain as %.12s.".formatted(merged);
      }
      return publishAt(remote.get(), main, proposal, title, body);
    });
  }

  /** After a person has said no, so that the next turn does not ask again. The branch stays. */
  public void abandon(Path clone) {
    Clones.discard(clone);
  }

  private String publishAt(
      Remote remote, String main, Action.Proposal proposal, String title, String body)
      throws InterruptedException {
    Upstream.Tip tip = upstream.fetch(remote, main, proposal.branch());
    String onto = tip.commit();
    if (onto == null) {
      throw Failure.conflict("branch_missing", remote.address() + " has no branch " + main + ".");
    }
    String commit = replay(proposal.commit(), onto, title);
    if (commit.equals(onto)) {
      return "%s at %s has these changes.".formatted(main, remote.address());
    }
    if (proposal.review() == Action.Proposal.Review.CARD) {
      upstream.push(remote, commit, main, tip);
      return "Merged into the brain as %.12s, and pushed to %s."
          .formatted(commit, remote.address());
    }
    upstream.push(remote, commit, proposal.branch(), tip);
    return switch (upstream
        .forge(remote)
        .open(new Forge.Proposal(proposal.branch(), main, title, body))) {
      case Forge.PullRequest pull ->
          "%s pull request #%d: %s"
              .formatted(pull.isNew() ? "Opened" : "Updated", pull.number(), pull.url());
      case Forge.BranchOnly only ->
          "Pushed the branch %s to %s, but opened no pull request. %s"
              .formatted(proposal.branch(), remote.address(), only.why());
    };
  }

  /** Its changes alone, so that no unpushed commit of the operator's goes with them. */
  private String replay(String commit, String onto, String title) {
    Tree merged =
        Merge.of(
            repository, repository.tree(commit + "^"), repository.tree(commit), onto, _ -> false);
    return merged.changed().isEmpty() ? onto : repository.commit(merged, title, onto);
  }
}
