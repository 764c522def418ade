package dev.reeve.resource.forge;

/** Where the branches of one remote are proposed for merging. */
public interface Forge {
  /** A branch that is already pushed, and what is said of it. */
  record Proposal(String branch, String base, String title, String body) {}

  /** What came of a proposal. */
  sealed interface Opened {}

  /** An open pull request, which is new or was the branch's already. */
  record PullRequest(long number, String url, boolean isNew) implements Opened {}

  /** The branch is all there is. The sentence says why, and what its user can do. */
  record BranchOnly(String why) implements Opened {}

  /**
   * Opens the branch's pull request, or updates the one that is open, so it is safe to repeat.
   *
   * @throws dev.reeve.base.failure.Failure if the forge refuses or does not answer
   */
  Opened open(Proposal proposal) throws InterruptedException;

  /** Closes the branch's pull request if one is open, and adds the reason to its description. */
  default void close(String branch, String why) throws InterruptedException {}

  default boolean takesPullRequests() {
    return true;
  }
}
