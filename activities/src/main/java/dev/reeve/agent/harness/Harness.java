package dev.reeve.agent.harness;

import dev.reeve.govern.gate.Ruling;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.History;
import dev.reeve.resource.model.ModelFailure;
import java.time.Instant;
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
   * @throws dev.reeve.record.budget.MustWait from a model call or a checkpoint, to park the turn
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

    /** The runtime will serve no more before this instant. */
    record Limited(String reason, Instant resetsAt) implements Outcome {}

    /** The turn cannot go on. The conversation is kept, and another message starts a new turn. */
    record Failed(String code, String error) implements Outcome {}

    /** A stop was stored. */
    record Stopped() implements Outcome {}

    /** For a model call that failed for good. */
    static Outcome of(ModelFailure failure) {
      if (failure.usageLimit()) {
        return new Limited(failure.getMessage(), failure.resetsAt().orElseThrow());
      }
      String code =
          switch (failure.kind()) {
            case REJECTED -> "provider_rejected";
            case CONTEXT_OVERFLOW -> "context_overflow";
            case TRANSIENT -> "provider_unavailable";
          };
      return new Failed(code, failure.getMessage());
    }

    /** For a turn whose model has had the last word. */
    static Outcome of(History history) {
      Event.ModelAnswered answer = history.lastAnswer().orElseThrow();
      if (answer.text().isBlank() && (answer.truncated() || history.usage().calls() == 1)) {
        return new Failed(
            "empty_answer",
            answer.truncated()
                ? "The model reached its output limit before it wrote an answer."
                : "The model's answer was empty.");
      }
      return new Completed(
          answer.truncated()
              ? answer.text() + "\n\n[Cut off at the model's output limit.]"
              : answer.text());
    }
  }
}
