package dev.reeve.govern.policy;

/** The fast model that judges what the deterministic layers leave open. */
@FunctionalInterface
public interface PolicyModel {
  /**
   * Returns the model's text.
   *
   * @throws dev.reeve.base.failure.Failure if it fails or runs out of time
   */
  String ask(String instructions, String question) throws InterruptedException;
}
