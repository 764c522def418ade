package dev.reeve.resource.model;

/** Asks a model through its vendor's CLI, which is the only client that a subscription serves. */
public interface CliCaller {
  /** One answer, with no tools. */
  ModelAnswer ask(ModelEndpoint endpoint, String instructions, String question)
      throws ModelFailure, InterruptedException;
}
