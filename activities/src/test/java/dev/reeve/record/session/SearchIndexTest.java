package dev.reeve.record.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.util.Durations;
import dev.reeve.assembly.Connections;
import dev.reeve.base.config.Config;
import dev.reeve.base.config.ConfigFile;
import dev.reeve.record.Stores;
import dev.reeve.stack.fixture.TestServers;
import dev.reeve.workflows.session.SessionAttributes;
import io.temporal.api.workflowservice.v1.RegisterNamespaceRequest;
import io.temporal.client.WorkflowClient;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("control")
class SearchIndexTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @Test
  void anOldNamespaceGainsTheAttributesAndRegisteringAgainIsHarmless(@TempDir Path home) {
    String namespace = Stores.freshName();
    WorkflowClient temporal =
        Connections.temporal(TestServers.shared().temporalAddress(), namespace);
    var _ =
        temporal
            .getWorkflowServiceStubs()
            .blockingStub()
            .registerNamespace(
                RegisterNamespaceRequest.newBuilder()
                    .setNamespace(namespace)
                    .setWorkflowExecutionRetentionPeriod(Durations.fromDays(1))
                    .build());
    Config config = ConfigFile.load(home.resolve("reeve.yaml"));
    var workflows = new SessionWorkflows(temporal, config);
    await().atMost(PATIENCE).ignoreExceptions().until(() -> !isIndexed(temporal, workflows));

    new SearchIndex(temporal, config.servers()).register();
    new SearchIndex(temporal, config.servers()).register();

    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(isIndexed(temporal, workflows)).isTrue());
    temporal.getWorkflowServiceStubs().shutdownNow();
  }

  private static boolean isIndexed(WorkflowClient temporal, SessionWorkflows workflows) {
    var id = new SessionId(Stores.freshName());
    workflows.start(new SessionLabel(id, "default", "é".repeat(255)));
    return temporal
        .newUntypedWorkflowStub(id.owner())
        .describe()
        .getTypedSearchAttributes()
        .containsKey(SessionAttributes.PROJECT);
  }
}
