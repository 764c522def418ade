package dev.reeve.resource.revision;

import dev.reeve.base.failure.Failure;
import dev.reeve.resource.brain.Surface;
import dev.reeve.resource.forge.Remote;
import java.io.IOException;
import java.util.List;

/** Takes in the remote's commits, and pushes the surface's. The caller holds the sync's lease. */
record Exchange(Repository repository, Surface surface, Upstream upstream, Checkout checkout) {
  private static final int PUSHES = 3;

  /** Commits what is on the surface by now. */
  interface Commit {
    void run() throws IOException;
  }

  void with(Remote remote, String branch, Commit latest) throws IOException, InterruptedException {

    for (int attempt = 1; ; attempt++) {
      Upstream.Tip tip = upstream.fetch(remote, branch, branch);
      String theirs = tip.commit();
      if (theirs == null && !tip.listed().tips().isEmpty()) {
        throw Failure.conflict(
            "branch_missing",
            "%s has no branch %s. Push it once, or switch the brain to %s."
                .formatted(remote.address(), branch, tip.listed().main()));
      }
      if (theirs != null && !repository.isAncestor(theirs, repository.requireHead())) {
        // What was written during the fetch can then be merged line by line.
        latest.run();
        takeIn(branch, theirs);
      }
      String head = repository.requireHead();
      String outgoing = theirs == null ? head : outgoing(theirs, head);
      if (outgoing.equals(theirs)) {
        return;
      }
      try {
        upstream.push(remote, outgoing, branch, tip);
      } catch (Failure rejected) {
        if (attempt == PUSHES) {
          throw rejected;
        }
        continue;
      }
      if (!outgoing.equals(head)) {
        takeIn(branch, outgoing);
      }
      return;
    }
  }

  private void takeIn(String branch, String theirs) throws IOException {
    String head = repository.requireHead();
    String advice = " Run `git pull` in " + repository.checkout() + ", and merge by hand.";
    String base =
        repository
            .git()
            .ask("merge-base", head, theirs)
            .orElseThrow(() ->
                Failure.conflict(
                    "unrelated_history",
                    "The remote has no history in common with the brain. If it is the right one, run `git pull --no-rebase --allow-unrelated-histories` in "
                        + repository.checkout()
                        + "."));
    String target = theirs;
    if (!base.equals(head)) {
      try {
        Tree merged =
            Merge.of(
                repository, repository.tree(base), repository.tree(head), theirs, surface::holds);
        target = repository.commit(merged, "Merge the remote's " + branch, head, theirs);
      } catch (Failure e) {
        throw e.code().equals(Merge.CONFLICT)
            ? Failure.conflict(e.code(), e.getMessage() + advice)
            : e;
      }
    }
    checkout.advance(branch, head, target);
  }

  /** The head, unless that would publish commits of the operator's. Then the surface goes alone. */
  private String outgoing(String theirs, String head) {
    if (head.equals(theirs)) {
      return head;
    }
    Tree ours = repository.tree(head);
    Tree sent = repository.tree(theirs);
    List<String> paths = ours.differingFrom(sent);
    if (paths.stream().allMatch(surface::holds)
        && repository
            .latestOff(surface, "--no-merges", "--full-history", theirs + ".." + head)
            .isEmpty()) {
      return head;
    }
    paths.stream().filter(surface::holds).forEach(path -> sent.put(path, ours.get(path)));
    return sent.changed().isEmpty()
        ? theirs
        : repository.commit(sent, "Sync " + Checkout.listed(sent.changed()), theirs);
  }
}
