package dev.reeve.agent.runner;

import dev.reeve.agent.harness.Harness.Outcome;
import tools.jackson.databind.node.ObjectNode;

/** What became of a request that was not rejected. */
sealed interface Served {
  /** Its reply, before which the runner is told all that was said up to this sequence. */
  record Reply(ObjectNode body, long toldUpTo) implements Served {
    Reply(ObjectNode body) {
      this(body, Long.MAX_VALUE);
    }
  }

  /** The turn ends or waits. If it runs again, the request is served again. */
  record Leave(Outcome outcome) implements Served {}
}
