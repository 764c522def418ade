package dev.reeve.agent.pullrequest;

import dev.reeve.agent.workspace.Worktrees;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.resource.forge.Forge;
import dev.reeve.resource.forge.Forges;
import dev.reeve.resource.forge.Remote;
import dev.reeve.resource.project.Workplace;
import java.util.List;

/** Pushes a permitted draft's commit, and opens its pull request. Each step is safe to repeat. */
public final class Publisher {
  private final Forges forges;
  private final Worktrees worktrees;

  public Publisher(Forges forges, Worktrees worktrees) {
    this.forges = forges;
    this.worktrees = worktrees;
  }

  ActionResult publish(Drafts.Draft draft, Workplace workplace) throws InterruptedException {
    Action.PullRequest action = draft.action();
    String pushed = "";
    try {
      push(draft, workplace);
      pushed =
          "Commit %.12s is on the branch %s at %s."
                  .formatted(action.commit(), action.branch(), action.remote())
              + (draft.leftOut().isEmpty()
                  ? ""
                  : " Not committed, and so left out: " + Drafts.listed(draft.leftOut()) + ".");
      var proposal =
          new Forge.Proposal(action.branch(), action.base(), action.title(), action.body());
      Forge.Opened opened = forges.of(draft.remote()).open(proposal);
      draft.remote().mirror().drop(draft.pin().name());
      return ActionResult.ok(
          switch (opened) {
            case Forge.PullRequest pull ->
                "%s pull request #%d: %s\n%s"
                    .formatted(
                        pull.isNew() ? "Opened" : "Updated", pull.number(), pull.url(), pushed);
            case Forge.BranchOnly branch ->
                pushed + "\nNo pull request was opened. " + branch.why();
          });
    } catch (Failure failure) {
      return ActionResult.error(
          (pushed.isEmpty() ? "Error: " : pushed + "\nOpening the pull request failed: ")
              + failure.getMessage());
    }
  }

  private void push(Drafts.Draft draft, Workplace workplace) throws InterruptedException {
    Action.PullRequest action = draft.action();
    Remote remote = draft.remote();
    if (remote.isTheRepositoryItself() && workplace.isWorktree()) {
      if (!worktrees.publish(workplace).commit().equals(action.commit())) {
        throw Failure.conflict(
            "branch_differs", "HEAD is not the tip of " + action.branch() + ". Switch to it.");
      }
      return;
    }
    Remote.Branches branches = remote.branches(List.of(action.base(), action.branch()));
    String tip = branches.tips().get(action.base());
    // What was cut out of the base is in no diff that was shown, and the push would bring it back.
    if (tip == null
        || !remote.mirror().isAncestor(draft.pin().commit(), remote.fetch(action.base(), tip))) {
      remote.mirror().drop(draft.pin().name());
      throw Failure.conflict(
          "base_rewritten",
          "%s was rewritten or deleted after the diff was made, so nothing was pushed. Ask again."
              .formatted(action.base()));
    }
    remote.push(action.commit(), action.branch(), branches);
  }
}
