package dev.reeve.base.log;

import java.util.Map;
import java.util.Optional;
import org.slf4j.MDC;

/** Whose work a thread does, such as {@code session/nightly}, for the lines that it logs. */
public final class LogContext {
  /** Temporal's own key, which it sets in workflows and activities. An owner is a workflow's id. */
  private static final String OWNER = "WorkflowId";

  private LogContext() {}

  public static void enter(String owner) {
    MDC.put(OWNER, owner);
  }

  public static void leave() {
    MDC.remove(OWNER);
  }

  public static Optional<String> ownerIn(Map<String, String> context) {
    return Optional.ofNullable(context.get(OWNER));
  }
}
