package dev.reeve.control.admission;

import static dev.reeve.migrations.jooq.Tables.ADMISSIONS;
import static dev.reeve.record.Stores.DATABASE;
import static dev.reeve.record.Stores.RECORDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.config.AdmissionSettings;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.Stores;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Usage;
import dev.reeve.record.session.Admission;
import dev.reeve.record.session.Disposition;
import dev.reeve.record.session.HeldTurn;
import dev.reeve.record.session.Receipt;
import dev.reeve.record.session.Reservations;
import dev.reeve.record.session.RoleCheck;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.SessionLabel;
import dev.reeve.record.session.Submission;
import dev.reeve.record.session.Turns;
import dev.reeve.record.session.Workstyle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("control")
class ReservationsTest {
  enum Move {
    RESERVE,
    CONSUME,
    CANCEL,
    END_TURN
  }

  private static final Duration LONG = Duration.ofMinutes(5);
  private static final RoleCheck ANY_ROLE = (_, _) -> {};

  private final Reservations reservations = new Reservations(DATABASE);
  private SessionId id = new SessionId(Stores.freshName());

  @Test
  void aReservationIsConsumedOnceAndOnlyByItsOwnSession() throws InterruptedException {
    Admission admission = reserve(LONG);
    var foreign =
        new Submission(new SessionId(Stores.freshName()), "text", null, Workstyle.SCRATCH, null);

    assertThat(code(() -> reservations.consume(admission.admissionId(), foreign, (_, _) -> {})))
        .isEqualTo("admission_session_mismatch");
    assertThat(code(() -> reservations.consume("adm_none", message(), (_, _) -> {})))
        .isEqualTo("admission_not_found");
    reservations.cancel(foreign.session(), admission.admissionId());
    List<String> outcomes = Stores.atOnce(8, _ -> () -> code(() -> consume(admission)));

    assertThat(outcomes).containsOnly("", "admission_already_consumed").containsOnlyOnce("");
    assertThat(RECORDS.inbox().untaken(id, 1, 0)).hasSize(1);
    assertThat(code(() -> RECORDS.sessions().get(foreign.session())))
        .isEqualTo("session_not_found");
  }

  @Test
  void aCancelledOrExpiredReservationStoresNothing() {
    Admission cancelled = reserve(LONG);
    reservations.cancel(id, cancelled.admissionId());
    Admission expired = reserve(Duration.ZERO);

    assertThat(code(() -> consume(cancelled))).isEqualTo("admission_not_found");
    assertThat(code(() -> consume(expired))).isEqualTo("admission_expired");
    assertThat(consume(reserve(LONG)).input()).isEqualTo(3);
  }

  @Test
  void ofSimultaneousMessagesThroughSeveralProcessesExactlyOneStartsTheTurn()
      throws InterruptedException {
    List<Receipt> receipts =
        Stores.atOnce(
            10,
            _ ->
                () ->
                    admissions(LONG, _ -> Admitter.Decision.ALLOW)
                        .admit(message(), ANY_ROLE, () -> false));

    assertThat(receipts).map(Receipt::disposition).containsOnlyOnce(Disposition.NEW_TURN);
    assertThat(rows()).isEqualTo(10);
  }

  @Test
  void anAdmitterThatHangsOrThrowsFailsClosed() {
    Admissions hanging =
        admissions(
            Duration.ofMillis(100),
            _ -> {
              new CountDownLatch(1).await();
              return Admitter.Decision.ALLOW;
            });
    Admissions throwing =
        admissions(
            LONG,
            _ -> {
              throw new IllegalStateException("as scripted");
            });

    assertThat(List.of(hanging, throwing))
        .map(admissions -> code(() -> admissions.admit(message(), ANY_ROLE, () -> false)))
        .containsOnly("admission_unavailable");
    assertThat(reserve(LONG).disposition()).isEqualTo(Disposition.NEW_TURN);
  }

  @Test
  void anAdmitterThatOutlastsTheTtlLosesThePlace() {
    Admissions hanging =
        admissions(
            LONG,
            Duration.ofMillis(100),
            _ -> {
              new CountDownLatch(1).await();
              return Admitter.Decision.ALLOW;
            });

    assertThat(code(() -> hanging.admit(message(), ANY_ROLE, () -> false)))
        .isEqualTo("admission_expired");
    assertThat(reserve(LONG).disposition()).isEqualTo(Disposition.NEW_TURN);
  }

  @Test
  void aSessionThatIsNotSelectedGetsNoRow() {
    assertThat(RECORDS.inbox().storeUnless(_ -> false, message(), ANY_ROLE)).isPresent();
    assertThat(RECORDS.inbox().storeUnless(_ -> true, message(), ANY_ROLE)).isEmpty();

    assertThat(rows()).isZero();
    assertThat(RECORDS.inbox().untaken(id, 1, 0)).hasSize(1);
  }

  /** What was frozen is true when the message is stored, or it is not stored. */
  @Property(tries = 40, seed = "5")
  void reservationsFollowTheirModel(@ForAll @Size(min = 6, max = 16) List<Move> moves) {
    id = new SessionId(Stores.freshName());
    Admission open = null;
    Admission opener = null;
    long lastSequence = 0;
    List<String> joined = new ArrayList<>();
    for (Move move : moves) {
      if (move == Move.RESERVE && open != null) {
        assertThat(reservations.reserve(message(), ANY_ROLE, LONG))
            .isInstanceOf(Reservations.Offer.Busy.class);
      } else if (open == null && move != Move.END_TURN) {
        open = reserve(LONG);
        assertThat(open.inputSequence()).isEqualTo(++lastSequence);
        assertThat(open.disposition())
            .isEqualTo(joined.isEmpty() ? Disposition.NEW_TURN : Disposition.ACTIVE_STEER);
        assertThat(opener != null && opener.lineageId().equals(open.lineageId()))
            .isEqualTo(!joined.isEmpty());
      } else if (move == Move.END_TURN) {
        if (!joined.isEmpty()) {
          assertThat(endTurn(open != null)).isEqualTo(joined);
          joined.clear();
        }
      } else {
        Admission ending = open;
        if (move == Move.CONSUME && joined.isEmpty() && open.activeResponseId() != null) {
          assertThat(code(() -> consume(ending))).isEqualTo("admission_stale");
        } else if (move == Move.CONSUME) {
          opener = joined.isEmpty() ? open : opener;
          joined.add(consume(open).messageId());
        }
        reservations.cancel(id, open.admissionId());
        open = null;
      }
    }
  }

  private List<String> endTurn(boolean reserved) {
    HeldTurn turn = RECORDS.turns().stop(id, null).orElseThrow();
    return DATABASE.transaction(transaction -> {
      Turns.Closing closing = Turns.beginClose(transaction, turn, 0);
      assertThat(closing.isReserved()).isEqualTo(reserved);
      Turns.close(transaction, closing, Usage.NONE);
      return closing.untaken().stream().map(Event.MessageReceived::messageId).toList();
    });
  }

  private interface Rule {
    Admitter.Decision on(Admitter.Request request) throws InterruptedException;
  }

  private Admissions admissions(Duration timeout, Rule rule) {
    return admissions(timeout, LONG, rule);
  }

  private Admissions admissions(Duration timeout, Duration ttl, Rule rule) {
    var admissions =
        new Admissions(reservations, RECORDS.outbox(), new AdmissionSettings(null, timeout, ttl));
    admissions.add(
        new Admitter() {
          @Override
          public boolean selects(SessionLabel session) {
            return true;
          }

          @Override
          public Decision decide(Request request) throws InterruptedException {
            return rule.on(request);
          }
        },
        null);
    return admissions;
  }

  private int rows() {
    return DATABASE.sql().fetchCount(ADMISSIONS, ADMISSIONS.SESSION_ID.eq(id.value()));
  }

  private Submission message() {
    return new Submission(id, "text", null, Workstyle.SCRATCH, null);
  }

  private Admission reserve(Duration ttl) {
    return ((Reservations.Offer.Reserved) reservations.reserve(message(), ANY_ROLE, ttl))
        .admission();
  }

  private Receipt consume(Admission admission) {
    return reservations.consume(admission.admissionId(), message(), (_, _) -> {});
  }

  /** Empty if it succeeds. */
  private static String code(Runnable call) {
    try {
      call.run();
      return "";
    } catch (Failure refused) {
      return refused.code();
    }
  }
}
