package dev.reeve.agent.harness;

import dev.reeve.govern.gate.Ruling;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Runs an agent loop. It starts from whatever the turn's journal holds, so it can run again at any
 * time.
 */
public interface Harness {
  /**
   * Runs until the turn ends or must wait. A stop, a takeover or a shutdown interrupts it.
   *
   * @throws dev.reeve.base.failure.Failure to fail the turn, as {@link Outcome.Failed} does
   */
  Outcome run(Turn turn) throws InterruptedException;

  /** Why a harness returned. */
  sealed interface Outcome {
    /** The model gave its final answer. The output is its value, once a schema has passed it. */
    record Completed(String text, @Nullable JsonNode output) implements Outcome {
      public Completed(String text) {
        this(text, null);
      }
    }

    /** A person must answer first. */
    record Parked(Ruling.Parked on) implements Outcome {}

    /** The provider will serve no more for this long. */
    record Limited(String reason, Duration resetsIn) implements Outcome {}

    /** The turn cannot go on. The conversation is kept, and another message starts a new turn. */
    record Failed(String code, String error) implements Outcome {}

    /** A stop was stored. */
    record Stopped() implements Outcome {}
  }
}
