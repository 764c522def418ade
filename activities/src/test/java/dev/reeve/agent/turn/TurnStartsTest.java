package dev.reeve.agent.turn;

import static dev.reeve.record.Stores.BUS;
import static dev.reeve.record.Stores.DATABASE;
import static dev.reeve.record.Stores.RECORDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.reeve.base.config.Config;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.Stores;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.Usage;
import dev.reeve.record.session.HeldTurn;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Submission;
import dev.reeve.record.session.Turns;
import dev.reeve.record.session.Workstyle;
import dev.reeve.workflows.session.Glance;
import dev.reeve.workflows.session.Progress;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Real claims, with turns whose every move the test gives. */
class TurnStartsTest {
  private static final Duration LONG = Duration.ofHours(1);
  private static final int CROWD = 2;

  private final SessionId id = new SessionId(Stores.freshName());
  private Duration lease = LONG;
  private int turnsHere;

  @BeforeEach
  void send() {
    var _ =
        RECORDS
            .inbox()
            .store(new Submission(id, "text", null, Workstyle.SCRATCH, null), (_, _) -> {});
  }

  @Test
  void aWakeIsNotSpentOnAHeadStartThatLookedBeforeItsCause() throws InterruptedException {
    var childEnded = new AtomicBoolean();
    var looked = new CountDownLatch(1);
    var adopted = new CountDownLatch(1);
    TurnStarts starts =
        starts(
            _ -> true,
            turn -> {
              if (childEnded.get()) {
                return end(turn);
              }
              looked.countDown();
              Uninterruptibles.awaitUninterruptibly(adopted);
              return rest(turn);
            });
    starts.beside(id, () -> {});
    looked.await();
    childEnded.set(true);

    assertThat(starts.run(id, Duration.ofMillis(10), adopted::countDown)).isEqualTo(Progress.IDLE);
  }

  @Test
  void aGlanceSeesAMessageThatWasStoredAfterTheHeadStartEnded() {
    Thread glancing = Thread.currentThread();
    var asked = new AtomicBoolean();
    TurnStarts starts =
        starts(
            _ -> true,
            turn -> {
              Progress ended = end(turn);
              send();
              while (!asked.get() || glancing.getState() != Thread.State.TIMED_WAITING) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1));
              }
              return ended;
            });
    starts.beside(id, () -> {});
    asked.set(true);

    assertThat(starts.glance(id, LONG, () -> {})).isEqualTo(Glance.DUE);
  }

  @Test
  void inACrowdAGlanceBeginsTheTurnAndLeavesItToItsLease() throws InterruptedException {
    var mayEnd = new CountDownLatch(1);
    var woken = new CountDownLatch(1);
    TurnStarts starts =
        starts(
            _ -> true,
            turn -> {
              Uninterruptibles.awaitUninterruptibly(mayEnd);
              return end(turn);
            });
    turnsHere = CROWD;

    assertThat(starts.glance(id, Duration.ofMillis(1), woken::countDown)).isEqualTo(Glance.LEASED);
    assertThat(starts.glance(id, LONG, woken::countDown)).isEqualTo(Glance.LEASED);
    assertThat(woken.getCount()).isOne();
    mayEnd.countDown();

    woken.await();
    assertThat(starts.glance(id, LONG, () -> {})).isEqualTo(Glance.IDLE);
  }

  @Test
  void afterAnOutageOtherWorkersGetARoundToRenewTheirLeases() throws InterruptedException {
    lease = Duration.ofMillis(400);
    TurnStarts starts = starts(_ -> true, TurnStartsTest::end);
    HeldTurn elsewhere = RECORDS.claims().claimAhead(id, Duration.ZERO).orElseThrow();
    assertThat(RECORDS.claims().leaveToLease(id, elsewhere.claim())).isTrue();
    assertThat(starts.lapsedElsewhere()).contains(id);

    Thread.sleep(lease);

    assertThat(starts.lapsedElsewhere()).isEmpty();
    await().atMost(Duration.ofMinutes(1)).until(() -> starts.lapsedElsewhere().contains(id));
  }

  @Test
  void theWorkflowIsWokenThoughTheHeadStartFails() {
    var woken = new AtomicBoolean();
    Predicate<SessionId> failing =
        _ -> {
          throw Failure.unavailable("host_unavailable", "The workspace is being moved.");
        };

    starts(failing, TurnStartsTest::end).beside(id, () -> woken.set(true));

    assertThat(woken).isTrue();
  }

  private TurnStarts starts(Predicate<SessionId> mayRunHere, Function<HeldTurn, Progress> work) {
    var running =
        new RunningTurns(null, null, null, RECORDS.journal(), BUS) {
          @Override
          int count() {
            return turnsHere;
          }

          @Override
          Progress drive(RunningTurn turn, Runnable ifUnfinished) {
            return work.apply(turn.held());
          }
        };
    var timing = new Config.Timing(LONG, lease, CROWD - 1, LONG, LONG, LONG, LONG, LONG);
    var starts = new TurnStarts(RECORDS.claims(), running, BUS, timing, mayRunHere);
    starts.allowHeadStarts();
    return starts;
  }

  private static Progress rest(HeldTurn turn) {
    return DATABASE.transaction(transaction -> {
      var _ = Journal.claim(transaction, turn.claim().owner());
      return Turns.rest(transaction, turn, "Waiting for a child.", null, Usage.NONE);
    });
  }

  private static Progress end(HeldTurn turn) {
    return DATABASE.transaction(transaction -> {
      var _ = Journal.claim(transaction, turn.claim().owner());
      return Turns.close(transaction, Turns.beginClose(transaction, turn, 0), Usage.NONE);
    });
  }
}
