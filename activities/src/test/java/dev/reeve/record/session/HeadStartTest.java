package dev.reeve.record.session;

import static dev.reeve.record.Stores.DATABASE;
import static dev.reeve.record.Stores.RECORDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.record.Stores;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.Usage;
import dev.reeve.workflows.session.Progress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HeadStartTest {
  private static final Duration LONG = Duration.ofHours(1);

  private final SessionId id = new SessionId(Stores.freshName());
  private final Claims claims = RECORDS.claims();

  @BeforeEach
  void send() {
    var _ =
        RECORDS
            .inbox()
            .store(new Submission(id, "text", null, Workstyle.SCRATCH, null), (_, _) -> {});
  }

  @Test
  void ofSimultaneousHeadStartsOneGetsTheTurnAndTheOthersDoNotFenceIt()
      throws InterruptedException {
    List<Optional<HeldTurn>> tries = Stores.atOnce(10, _ -> () -> claims.claimAhead(id, LONG));

    List<HeldTurn> won = tries.stream().flatMap(Optional::stream).toList();
    assertThat(won).singleElement().matches(this::stillHolds).matches(turn -> !turn.takenOver());
  }

  @Test
  void aHeadStartNeverTakesATurnFromAnActivity() {
    HeldTurn held = ((Claims.Offer.Held) claims.claim(id)).turn();

    assertThat(claims.claimAhead(id, LONG)).isEmpty();
    assertThat(stillHolds(held)).isTrue();
  }

  @Test
  void anActivityElsewhereWaitsForTheLeaseAndThenTakesOver() {
    HeldTurn ahead = claims.claimAhead(id, LONG).orElseThrow();

    assertThat(claims.claim(id)).isEqualTo(new Claims.Offer.Elsewhere());
    assertThat(stillHolds(ahead)).isTrue();

    claims.renew(List.of(ahead.claim()), Duration.ZERO);
    assertThat(((Claims.Offer.Held) claims.claim(id)).turn().takenOver()).isTrue();
    assertThat(claims.adopt(id, ahead.claim())).isFalse();
  }

  @Test
  void anAdoptedTurnHasNoLeaseThatItsRetryMustWaitFor() {
    HeldTurn ahead = claims.claimAhead(id, LONG).orElseThrow();

    assertThat(claims.adopt(id, ahead.claim())).isTrue();
    claims.renew(List.of(ahead.claim()), LONG);

    assertThat(RECORDS.sessions().unclaimedFor(LONG.negated())).doesNotContain(id);
    assertThat(((Claims.Offer.Held) claims.claim(id)).turn().takenOver()).isTrue();
  }

  @Test
  void theSweepFindsAHeadStartThatNoActivityHasSeenEvenOnceItRests() {
    HeldTurn ahead = claims.claimAhead(id, Duration.ZERO).orElseThrow();
    assertThat(RECORDS.sessions().unclaimedFor(Duration.ZERO)).contains(id);

    Progress rested =
        DATABASE.transaction(
            transaction -> Turns.rest(transaction, ahead, "Paused.", null, Usage.NONE));

    assertThat(rested).isEqualTo(Progress.PARKED);
    assertThat(RECORDS.sessions().unclaimedFor(Duration.ZERO)).contains(id);
  }

  @Test
  void aTurnThatIsLeftToItsLeaseIsFoundAndTakenOverOnlyOnceThatRunsOut() {
    HeldTurn ahead = claims.claimAhead(id, LONG).orElseThrow();
    assertThat(claims.leaveToLease(id, ahead.claim())).isTrue();
    assertThat(RECORDS.sessions().unclaimedFor(LONG.negated())).doesNotContain(id);
    assertThat(claims.lapsed()).doesNotContain(id);
    assertThat(claims.claimAhead(id, LONG)).isEmpty();

    claims.renew(List.of(ahead.claim()), Duration.ZERO);

    assertThat(claims.lapsed()).contains(id);
    assertThat(claims.claimAhead(id, Duration.ZERO).orElseThrow().takenOver()).isTrue();
    assertThat(claims.leaveToLease(id, ahead.claim())).isFalse();
    claims.renew(List.of(ahead.claim()), LONG);
    assertThat(claims.claim(id)).isInstanceOf(Claims.Offer.Held.class);
  }

  @Test
  void theSweepStandsInForTheWakeOfALeasedTurnThatRests() {
    HeldTurn ahead = claims.claimAhead(id, LONG).orElseThrow();
    assertThat(claims.leaveToLease(id, ahead.claim())).isTrue();

    var _ =
        DATABASE.transaction(
            transaction -> Turns.rest(transaction, ahead, "Paused.", null, Usage.NONE));

    assertThat(RECORDS.sessions().unclaimedFor(Duration.ZERO)).contains(id);
  }

  @Test
  void aStopEndsTheLease() {
    HeldTurn ahead = claims.claimAhead(id, LONG).orElseThrow();

    assertThat(RECORDS.turns().stop(id, null)).isPresent();
    claims.renew(List.of(ahead.claim()), LONG);

    assertThat(claims.claimAhead(id, LONG)).isEmpty();
    assertThat(((Claims.Offer.Held) claims.claim(id)).turn().stopping()).isTrue();
  }

  private boolean stillHolds(HeldTurn turn) {
    return Journal.lock(DATABASE.sql(), id.owner()) == turn.claim().epoch();
  }
}
