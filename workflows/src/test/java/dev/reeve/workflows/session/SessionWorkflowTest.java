package dev.reeve.workflows.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.reeve.stack.fixture.TestServers;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowFailedException;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.common.SearchAttributes;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The workflow on a real server, with activities whose every result the test gives. */
class SessionWorkflowTest {
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final Duration NEVER = Duration.ofDays(1);
  private static final Map<String, Session> SESSIONS = new ConcurrentHashMap<>();
  private static WorkflowClient client;
  private static WorkerFactory workers;

  @BeforeAll
  static void startWorker() {
    var service =
        WorkflowServiceStubs.newServiceStubs(
            WorkflowServiceStubsOptions.newBuilder()
                .setTarget(TestServers.shared().temporalAddress())
                .build());
    client =
        WorkflowClient.newInstance(
            service, WorkflowClientOptions.newBuilder().setIdentity("test").build());
    workers = WorkerFactory.newInstance(client);
    Worker worker = workers.newWorker(SessionWorkflow.TASK_QUEUE);
    worker.registerWorkflowImplementationTypes(SessionWorkflowImpl.class);
    worker.registerActivitiesImplementations(new Scripted());
    workers.start();
  }

  @AfterAll
  static void stopWorker() {
    workers.shutdownNow();
    client.getWorkflowServiceStubs().shutdownNow();
  }

  @Test
  void aSessionParksResumesStopsAndCompletesOnceIdle() throws Exception {
    var session = new Session("whole-life", Duration.ofSeconds(1));
    session.finishTurn(1, Progress.PARKED);
    session.workflow.signal(SessionWorkflow.WAKE);
    session.awaitTurn(2);
    session.workflow.signal("stop");
    await().atMost(PATIENCE).until(() -> session.stops.get() == 1);
    session.finishTurn(2, Progress.MORE);
    session.finishTurn(3, Progress.IDLE);

    session.workflow.getResult(PATIENCE.toSeconds(), TimeUnit.SECONDS, Void.class);

    assertThat(session.turns).hasValue(3);
    session.saveHistory();
  }

  @Test
  void aWakeThatArrivesBeforeTheTurnHasParkedIsNotLost() throws Exception {
    var session = new Session("early-wake", NEVER);
    session.awaitTurn(1);
    session.workflow.signal(SessionWorkflow.WAKE);
    session.finishTurn(1, Progress.PARKED);
    session.finishTurn(2, Progress.IDLE);
    session.workflow.signal(SessionWorkflow.WAKE);

    session.finishTurn(3, Progress.IDLE);

    assertThat(session.stops).hasValue(0);
    session.saveHistory();
  }

  @Test
  void aGlanceThatFindsTheSessionIdleSchedulesNoActivity() throws Exception {
    var session = new Session("glancing", NEVER);
    session.awaitTurn(1);
    session.glance = Glance.IDLE;
    session.finishTurn(1, Progress.MORE);
    await()
        .atMost(PATIENCE)
        .until(() -> session.workflow.query("status", SessionStatus.class).status().equals("idle"));
    assertThat(session.turns).hasValue(1);

    session.glance = Glance.DUE;
    session.workflow.signal(SessionWorkflow.WAKE);

    session.finishTurn(2, Progress.PARKED);
    session.saveHistory();
  }

  @Test
  void aLeasedTurnIsListedAsRunningAndCanBeStoppedWithNoActivityOfItsOwn() throws Exception {
    var session = new Session("leased", NEVER, indexed("idle", "none"));
    session.awaitTurn(1);
    session.glance = Glance.LEASED;
    session.finishTurn(1, Progress.MORE);
    session.awaitIndexed("running", "none");
    session.workflow.signal(SessionWorkflow.STOP);
    await().atMost(PATIENCE).until(() -> session.stops.get() == 1);

    session.glance = Glance.parkedOn("ap_1");
    session.workflow.signal(SessionWorkflow.WAKE);
    session.awaitIndexed("waiting", "ap_1");
    session.glance = Glance.IDLE;
    session.workflow.signal(SessionWorkflow.WAKE);

    session.awaitIndexed("idle", "none");
    assertThat(session.turns).hasValue(1);
    session.saveHistory();
  }

  @Test
  void aParkedSessionOutlastsTheIdleTimeAndHoldsNoActivity() throws Exception {
    var session = new Session("parked", Duration.ofMillis(1));
    session.finishTurn(1, Progress.PARKED);

    await()
        .atMost(PATIENCE)
        .during(Duration.ofMillis(1500))
        .until(
            () -> session.workflow.describe().getRawDescription().getPendingActivitiesCount() == 0);

    assertThat(session.workflow.describe().getStatus())
        .isEqualTo(WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_RUNNING);
    assertThat(session.turns).hasValue(1);
  }

  @Test
  void aRestingTurnRunsAgainOnAWakeOrWhenItsTimeComes() throws Exception {
    var session = new Session("resting", NEVER);
    session.awaitTurn(1);
    session.results.add(new Standing(Progress.PARKED, null, Instant.now().plus(NEVER)));
    session.workflow.signal(SessionWorkflow.WAKE);
    session.awaitTurn(2);
    Instant until = Instant.now().plusMillis(700);

    session.results.add(new Standing(Progress.PARKED, null, until));

    session.finishTurn(3, Progress.IDLE);
    assertThat(Instant.now()).isAfter(until);
    session.saveHistory();
  }

  @Test
  void aShortTurnWritesNoAttributeWhileAParkAndALongTurnDo() throws Exception {
    var session = new Session("indexed", NEVER, indexed("idle", "none"));
    session.finishTurn(1, Progress.IDLE);
    await()
        .atMost(PATIENCE)
        .until(() -> session.workflow.query("status", SessionStatus.class).status().equals("idle"));
    assertThat(client.fetchHistory("indexed").getEvents())
        .noneMatch(HistoryEvent::hasUpsertWorkflowSearchAttributesEventAttributes);

    session.workflow.signal(SessionWorkflow.WAKE);
    session.awaitTurn(2);
    session.results.add(new Standing(Progress.PARKED, "ap_1", null));
    session.awaitIndexed("waiting", "ap_1");
    session.workflow.signal("decide", new SignalledDecision("ap_1", "deny", null));
    session.awaitTurn(3);
    session.workflow.signal(SessionWorkflow.BUSY);
    session.awaitIndexed("running", "none");
    session.finishTurn(3, Progress.IDLE);
    session.awaitIndexed("idle", "none");

    assertThat(session.workflow.query("status", SessionStatus.class))
        .isEqualTo(new SessionStatus("indexed", "idle", null, null, "deny"));
    session.saveHistory();
  }

  @Test
  void cancellingTheWorkflowStopsItsRunningTurn() throws Exception {
    var session = new Session("cancelled", NEVER);
    session.awaitTurn(1);

    session.workflow.cancel();

    assertThatThrownBy(
            () -> session.workflow.getResult(PATIENCE.toSeconds(), TimeUnit.SECONDS, Void.class))
        .isInstanceOf(WorkflowFailedException.class);
    assertThat(session.stops).hasValue(1);
    assertThat(session.workflow.describe().getStatus())
        .isEqualTo(WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_CANCELED);
    session.saveHistory();
  }

  @Test
  void aLongSessionContinuesAsNewAndStillHearsItsSignals() {
    var session = new Session("long", NEVER);
    String firstRun = session.workflow.describe().getExecution().getRunId();
    session.awaitTurn(1);
    // Large signals reach the server's advice, at 4 MiB of history, in a few calls.
    for (int i = 0; i < 12; i++) {
      session.workflow.signal(SessionWorkflow.WAKE, "x".repeat(400_000));
    }
    session.finishTurn(1, Progress.PARKED);
    session.finishTurn(2, Progress.PARKED);

    session.workflow.signal(SessionWorkflow.WAKE);
    session.finishTurn(3, Progress.IDLE);

    var latest = client.newUntypedWorkflowStub("long").describe();
    assertThat(latest.getExecution().getRunId()).isNotEqualTo(firstRun);
    assertThat(latest.getHistoryLength()).isLessThan(30);
  }

  private static SearchAttributes indexed(String status, String card) {
    return SearchAttributes.newBuilder()
        .set(SessionAttributes.STATUS, status)
        .set(SessionAttributes.APPROVAL, card)
        .build();
  }

  private static final class Session {
    final String id;
    final WorkflowStub workflow;
    final AtomicInteger turns = new AtomicInteger();
    final AtomicInteger stops = new AtomicInteger();

    final BlockingQueue<Standing> results = new LinkedBlockingQueue<>();
    volatile Glance glance = Glance.DUE;

    Session(String id, Duration idle) {
      this(id, idle, SearchAttributes.EMPTY);
    }

    Session(String id, Duration idle, SearchAttributes attributes) {
      this.id = id;
      SESSIONS.put(id, this);
      workflow =
          client.newUntypedWorkflowStub(
              SessionWorkflow.TYPE,
              WorkflowOptions.newBuilder()
                  .setWorkflowId(id)
                  .setTypedSearchAttributes(attributes)
                  .setTaskQueue(SessionWorkflow.TASK_QUEUE)
                  .build());
      workflow.start(new SessionStart(id, NEVER, idle, Duration.ofSeconds(1)));
    }

    void awaitIndexed(String status, String card) {
      await()
          .atMost(PATIENCE)
          .until(
              () -> workflow.describe().getTypedSearchAttributes(),
              now ->
                  status.equals(now.get(SessionAttributes.STATUS))
                      && card.equals(now.get(SessionAttributes.APPROVAL)));
    }

    void awaitTurn(int number) {
      await()
          .atMost(PATIENCE)
          .pollInterval(Duration.ofMillis(10))
          .until(() -> turns.get() == number);
    }

    void finishTurn(int number, Progress progress) {
      awaitTurn(number);
      results.add(Standing.of(progress));
    }

    /** For {@link RecordedHistoriesTest}, which says when to keep one. */
    void saveHistory() throws IOException {
      Files.writeString(
          Files.createDirectories(Path.of("target/histories")).resolve(id + ".json"),
          client.fetchHistory(id).toJson(false) + "\n");
    }
  }

  private static final class Scripted implements SessionActivities {
    @Override
    public Glance glance(String sessionId, Duration wait) {
      return SESSIONS.get(sessionId).glance;
    }

    @Override
    public Standing runTurn(String sessionId) {
      Session session = SESSIONS.get(sessionId);
      session.turns.incrementAndGet();
      try {
        return session.results.take();
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public void stopTurn(String sessionId) {
      SESSIONS.get(sessionId).stops.incrementAndGet();
    }

    @Override
    public String decide(String sessionId, SignalledDecision decision) {
      return decision.decision();
    }
  }
}
