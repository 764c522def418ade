package dev.reeve.record.session;

import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import dev.reeve.base.config.Config;
import dev.reeve.workflows.session.SessionStart;
import dev.reeve.workflows.session.SessionWorkflow;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.common.SearchAttributes;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts and signals sessions' workflows. Each call is safe to repeat. */
public final class SessionWorkflows {
  private static final Logger log = LoggerFactory.getLogger(SessionWorkflows.class);

  /** Temporal refuses a summary of more than 400 bytes. */
  private static final int LONGEST_SUMMARY = 120;

  private static final Duration LONGEST_GLANCE = Duration.ofSeconds(2);

  private final WorkflowClient temporal;
  private final Config.Timing timing;
  private final SearchIndex index;

  public SessionWorkflows(WorkflowClient temporal, Config config) {
    this.temporal = temporal;
    timing = config.timing();
    index = new SearchIndex(temporal, config.servers());
  }

  /** For a new session. An eager start hands the first task straight to this process's worker. */
  public void start(SessionLabel session) {
    try {
      index.start(session, attributes -> stub(session, attributes).start(input(session)));
    } catch (WorkflowExecutionAlreadyStarted e) {
      wakeOrStart(session);
    }
  }

  public void wakeOrStart(SessionLabel session) {
    index.start(
        session,
        attributes ->
            stub(session, attributes)
                .signalWithStart(
                    SessionWorkflow.WAKE, new Object[0], new Object[] {input(session)}));
  }

  /** Returns false if the workflow is not running. */
  public boolean wake(SessionId id) {
    return signal(id, SessionWorkflow.WAKE);
  }

  /** Says that the turn has run for long enough to be listed as running. */
  public void busy(SessionId id) {
    try {
      var _ = signal(id, SessionWorkflow.BUSY);
    } catch (RuntimeException e) {
      log.debug("{} will not be listed as running: {}", id.owner(), e.toString());
    }
  }

  /** Signals wait while a workflow glances, and its task times out after ten seconds. */
  static Duration glance(Duration heartbeatTimeout) {
    return Comparators.min(heartbeatTimeout.dividedBy(5), LONGEST_GLANCE);
  }

  private boolean signal(SessionId id, String name) {
    try {
      temporal.newUntypedWorkflowStub(id.owner()).signal(name);
      return true;
    } catch (WorkflowNotFoundException e) {
      return false;
    }
  }

  private WorkflowStub stub(SessionLabel session, SearchAttributes attributes) {
    String summary =
        "Role %s, in %s"
            .formatted(
                session.role(),
                session.project() == null ? "a scratch workspace" : session.project());
    return temporal.newUntypedWorkflowStub(
        SessionWorkflow.TYPE,
        WorkflowOptions.newBuilder()
            .setWorkflowId(session.id().owner())
            .setTaskQueue(SessionWorkflow.TASK_QUEUE)
            .setDisableEagerExecution(false)
            .setStaticSummary(Ascii.truncate(summary, LONGEST_SUMMARY, "..."))
            .setTypedSearchAttributes(attributes)
            .build());
  }

  private SessionStart input(SessionLabel session) {
    return new SessionStart(
        session.id().value(),
        timing.heartbeatTimeout(),
        timing.idle(),
        glance(timing.heartbeatTimeout()));
  }
}
