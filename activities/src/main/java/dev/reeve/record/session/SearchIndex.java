package dev.reeve.record.session;

import static dev.reeve.workflows.session.SessionAttributes.APPROVAL;
import static dev.reeve.workflows.session.SessionAttributes.PROJECT;
import static dev.reeve.workflows.session.SessionAttributes.ROLE;
import static dev.reeve.workflows.session.SessionAttributes.STATUS;

import com.google.common.base.Throwables;
import dev.reeve.base.config.Config;
import dev.reeve.workflows.session.SessionAttributes;
import dev.reeve.workflows.session.SessionStatus;
import io.grpc.Status;
import io.temporal.api.operatorservice.v1.AddSearchAttributesRequest;
import io.temporal.api.operatorservice.v1.OperatorServiceGrpc;
import io.temporal.client.WorkflowClient;
import io.temporal.common.SearchAttributeKey;
import io.temporal.common.SearchAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives workflows their search attributes, where the namespace has them. */
public final class SearchIndex {
  private static final Logger log = LoggerFactory.getLogger(SearchIndex.class);
  private static final Duration TRY_AGAIN_AFTER = Duration.ofSeconds(2);

  /**
   * Temporal sets this after a run's first task, in a write that is a quarter of what a short
   * session costs it. It is deprecated, so only the embedded server, whose version is known, gets
   * it.
   */
  private static final SearchAttributeKey<List<String>> BUILD_IDS =
      SearchAttributeKey.forKeywordList("BuildIds");

  private final WorkflowClient temporal;
  private final boolean embedded;
  private final AtomicBoolean warned = new AtomicBoolean();
  private volatile Instant refusedAt = Instant.EPOCH;

  public SearchIndex(WorkflowClient temporal, Config.Servers servers) {
    embedded = servers.temporalAddress() == null;
    this.temporal = temporal;
  }

  /** Adds those that are missing. Temporal ignores the rest. */
  public void register() {
    var request =
        AddSearchAttributesRequest.newBuilder().setNamespace(temporal.getOptions().getNamespace());
    List.of(ROLE, PROJECT, STATUS, APPROVAL)
        .forEach(key -> request.putSearchAttributes(key.getName(), key.getValueType()));
    var _ =
        OperatorServiceGrpc.newBlockingStub(temporal.getWorkflowServiceStubs().getRawChannel())
            .withDeadlineAfter(30, TimeUnit.SECONDS)
            .addSearchAttributes(request.build());
  }

  /** Starts a workflow with the attributes, or without if Temporal refuses them. */
  void start(SessionLabel session, Consumer<SearchAttributes> start) {
    if (Instant.now().isAfter(refusedAt.plus(TRY_AGAIN_AFTER))) {
      try {
        start.accept(attributes(session));
        return;
      } catch (RuntimeException e) {
        if (Status.fromThrowable(e).getCode() != Status.Code.INVALID_ARGUMENT) {
          throw e;
        }
        if (!warned.getAndSet(true)) {
          log.warn(
              "Sessions run without search attributes until the namespace has them all (see operations.md): {}",
              Throwables.getRootCause(e).getMessage());
        }
        refusedAt = Instant.now();
      }
    }
    start.accept(SearchAttributes.EMPTY);
  }

  /** Each one that the workflow will set is here, so that a start proves that they all exist. */
  private SearchAttributes attributes(SessionLabel session) {
    var attributes =
        SearchAttributes.newBuilder()
            .set(ROLE, session.role())
            .set(STATUS, SessionStatus.IDLE)
            .set(APPROVAL, SessionAttributes.NO_APPROVAL);
    if (embedded) {
      attributes.set(BUILD_IDS, List.of("unversioned"));
    }
    String project = session.project();
    return (project == null ? attributes : attributes.set(PROJECT, project)).build();
  }
}
