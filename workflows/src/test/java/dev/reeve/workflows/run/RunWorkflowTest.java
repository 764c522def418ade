package dev.reeve.workflows.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.reeve.stack.fixture.TestServers;
import dev.reeve.workflows.session.Progress;
import dev.reeve.workflows.session.Standing;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowFailedException;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The workflow on a real server, with activities whose every result the test gives. */
class RunWorkflowTest {
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final String QUEUE = "runs";

  private final BlockingQueue<Standing> results = new LinkedBlockingQueue<>();
  private final AtomicInteger rounds = new AtomicInteger();
  private final AtomicInteger stops = new AtomicInteger();
  private final WorkflowClient client =
      WorkflowClient.newInstance(
          WorkflowServiceStubs.newServiceStubs(
              WorkflowServiceStubsOptions.newBuilder()
                  .setTarget(TestServers.shared().temporalAddress())
                  .build()),
          WorkflowClientOptions.newBuilder().setIdentity("test").build());
  private final WorkerFactory workers = WorkerFactory.newInstance(client);

  @AfterEach
  void stopWorker() {
    workers.shutdownNow();
    client.getWorkflowServiceStubs().shutdownNow();
  }

  @Test
  void itAdvancesOnAWakeOrATimerAndOutlivesAnEndThatARetryOvertakes() throws IOException {
    WorkflowStub workflow = start("run-whole-life");
    finishRound(1, Standing.of(Progress.MORE));
    finishRound(2, new Standing(Progress.PARKED, null, Instant.now().plusMillis(50)));
    finishRound(3, new Standing(Progress.PARKED, null, Instant.now().plus(Duration.ofDays(1))));
    awaitEvents(workflow, HistoryEvent::hasTimerStartedEventAttributes, 2);
    workflow.signal(RunWorkflow.WAKE);
    awaitRound(4);
    workflow.signal(RunWorkflow.WAKE);
    finishRound(4, Standing.of(Progress.IDLE));
    finishRound(5, Standing.of(Progress.IDLE));

    workflow.getResult(Void.class);
    assertThat(List.of(rounds.get(), stops.get())).containsExactly(5, 0);
    saveHistory(workflow);
  }

  @Test
  void cancellingItStopsTheRun() throws IOException {
    WorkflowStub workflow = start("run-cancelled");
    finishRound(1, Standing.of(Progress.PARKED));
    awaitEvents(workflow, HistoryEvent::hasWorkflowTaskCompletedEventAttributes, 2);

    workflow.cancel();

    assertThatThrownBy(() -> workflow.getResult(Void.class))
        .isInstanceOf(WorkflowFailedException.class);
    assertThat(stops).hasValue(1);
    saveHistory(workflow);
  }

  private WorkflowStub start(String id) {
    Worker worker = workers.newWorker(QUEUE + id);
    worker.registerWorkflowImplementationTypes(RunWorkflowImpl.class);
    worker.registerActivitiesImplementations(new Scripted());
    workers.start();
    WorkflowStub workflow =
        client.newUntypedWorkflowStub(
            RunWorkflow.TYPE,
            WorkflowOptions.newBuilder().setWorkflowId(id).setTaskQueue(QUEUE + id).build());
    workflow.start(id);
    return workflow;
  }

  private void awaitRound(int number) {
    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(10))
        .until(() -> rounds.get() == number);
  }

  private void finishRound(int number, Standing standing) {
    awaitRound(number);
    results.add(standing);
  }

  private void awaitEvents(WorkflowStub workflow, Predicate<HistoryEvent> kind, int count) {
    await()
        .atMost(PATIENCE)
        .until(() ->
            client.streamHistory(workflow.getExecution().getWorkflowId()).filter(kind).count()
                >= count);
  }

  /** For the test of recorded histories, which says when to keep one. */
  private void saveHistory(WorkflowStub workflow) throws IOException {
    String id = workflow.getExecution().getWorkflowId();
    Files.writeString(
        Files.createDirectories(Path.of("target/histories")).resolve(id + ".json"),
        client.fetchHistory(id).toJson(false) + "\n");
  }

  private final class Scripted implements RunActivities {
    @Override
    public Standing advanceRun(String runId) {
      rounds.incrementAndGet();
      try {
        return results.take();
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public void stopRun(String runId) {
      stops.incrementAndGet();
    }
  }
}
