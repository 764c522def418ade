package dev.reeve.agent.tool;

import dev.reeve.govern.gate.Permit;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.resource.model.ToolSpec;
import tools.jackson.databind.JsonNode;

/**
 * Something a model can call. It describes a call as an action, and executes only with a permit.
 */
public interface Tool {
  ToolSpec spec();

  /** Whether it is of any use there. It must be quick. */
  default boolean isOffered(ToolContext context) {
    return true;
  }

  /**
   * Has no effect. The arguments already conform to the schema of {@link #spec}.
   *
   * @throws dev.reeve.base.failure.Failure naming the argument that cannot be used
   */
  Invocation describe(JsonNode arguments, ToolContext context) throws InterruptedException;

  /** One described call. */
  record Invocation(Action action, Execution execution) {
    public ActionResult execute(Permit permit) throws InterruptedException {
      if (!permit.action().equals(action)) {
        throw new IllegalArgumentException("The permit is for another action");
      }
      return execution.run(permit);
    }
  }

  /** Does the work. A failure is a result; an interrupt ends every process that it started. */
  @FunctionalInterface
  interface Execution {
    ActionResult run(Permit permit) throws InterruptedException;
  }
}
