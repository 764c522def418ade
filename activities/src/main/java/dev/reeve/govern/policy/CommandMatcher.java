package dev.reeve.govern.policy;

/** A command pattern, read in the way that is safe for its rule's effect. */
sealed interface CommandMatcher permits ExactMatcher, BroadMatcher {
  Match match(Part part);
}
