package dev.reeve.control.reconcile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reeve.assembly.Connections;
import dev.reeve.record.Stores;
import dev.reeve.record.session.SessionId;
import dev.reeve.stack.fixture.TestServers;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ExecutionsTest {
  private final WorkflowClient temporal =
      Connections.temporal(TestServers.shared().temporalAddress(), "default");
  private final Executions executions = new Executions(temporal);

  @AfterEach
  void disconnect() {
    temporal.getWorkflowServiceStubs().shutdownNow();
  }

  @Test
  void theListingOfEndedWorkflowsHasOnlyThoseThatWereEndedSinceThen() {
    Instant before = Instant.now().minusSeconds(1);
    var running = new SessionId(Stores.freshName());
    var ended = new SessionId(Stores.freshName());
    start(running);

    start(ended).terminate("by an operator");

    await()
        .atMost(Duration.ofSeconds(90))
        .until(() -> executions.listedAsEndedSince(before).contains(ended));
    assertThat(executions.listedAsEndedSince(before)).doesNotContain(running);
    assertThat(executions.listedAsEndedSince(Instant.now().plusSeconds(1))).isEmpty();
  }

  private WorkflowStub start(SessionId id) {
    WorkflowStub workflow =
        temporal.newUntypedWorkflowStub(
            "Unserved",
            WorkflowOptions.newBuilder().setWorkflowId(id.owner()).setTaskQueue("none").build());
    workflow.start();
    return workflow;
  }
}
