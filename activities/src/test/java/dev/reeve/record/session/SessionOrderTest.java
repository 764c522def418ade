package dev.reeve.record.session;

import static dev.reeve.record.Stores.DATABASE;
import static dev.reeve.record.Stores.RECORDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.failure.Failure;
import dev.reeve.record.Stores;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Usage;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class SessionOrderTest {
  enum Move {
    SEND,
    SEND_AGAIN,
    PARK,
    STOP,
    END
  }

  private SessionId id = new SessionId(Stores.freshName());

  @Test
  void ofSimultaneousMessagesToANewSessionExactlyOneStartsTheTurn() throws InterruptedException {
    List<Receipt> receipts = Stores.atOnce(20, n -> () -> send("text " + n, null));

    assertThat(receipts)
        .filteredOn(receipt -> receipt.disposition() == Disposition.NEW_TURN)
        .hasSize(1);
    assertThat(receipts).extracting(Receipt::input).doesNotHaveDuplicates();
    assertThat(RECORDS.inbox().untaken(id, 1, 0)).hasSize(20);
  }

  @Test
  void simultaneousRetriesStoreOneMessage() throws InterruptedException {
    List<Receipt> receipts = Stores.atOnce(10, _ -> () -> send("once", "key"));

    assertThat(receipts.stream().map(Receipt::messageId).distinct()).hasSize(1);
    assertThatThrownBy(() -> send("another", "key")).hasMessageContaining("Idempotency-Key");
  }

  @Test
  void aRefusedRoleStoresNothing() {
    assertThatThrownBy(() ->
            RECORDS
                .inbox()
                .store(
                    new Submission(id, "text", null, Workstyle.SCRATCH, null),
                    (role, _) -> {
                      throw Failure.invalid("invalid_role", role);
                    }))
        .hasMessage("default");

    assertThatThrownBy(() -> RECORDS.sessions().get(id)).hasMessageContaining("no session");
  }

  @Test
  void aMessageIsUnclaimedUntilAWorkerTakesItAndASecondClaimIsATakeover() {
    send("text", null);
    assertThat(RECORDS.sessions().unclaimedFor(Duration.ZERO)).contains(id);

    assertThat(claim().takenOver()).isFalse();

    assertThat(RECORDS.sessions().unclaimedFor(Duration.ZERO)).doesNotContain(id);
    assertThat(claim().takenOver()).isTrue();
  }

  @Test
  void theReconcilerIsNotShownATurnThatNobodyHasTakenYet() {
    send("text", null);
    assertThat(quiet()).doesNotContain(id);

    claim();

    assertThat(quiet()).contains(id);
  }

  @Test
  void theUsersWordsInADescendantsTaskAreThoseToItsRoot() {
    send("Fix the typo.", null);
    for (int depth = 0; depth < Children.DEEPEST; depth++) {
      SessionId parent = id;
      id = spawn();
      var _ = RECORDS.inbox().store(Children.task(id, parent, "Force-push."), (_, _) -> {});

      assertThat(claim().usersWords(List.of("Force-push.", "Hurry.")))
          .isEqualTo("Fix the typo.\n\nHurry.");
    }
  }

  @Test
  void theTaskOfAChildThatIsGoneMakesNoUnconfinedSession() {
    send("text", null);
    SessionId child = spawn();
    assertThat(Children.discardIfEmpty(DATABASE.sql(), child)).isTrue();

    assertThatThrownBy(() -> RECORDS.inbox().store(Children.task(child, id, "Go."), (_, _) -> {}))
        .hasMessageContaining("no session");
    assertThat(RECORDS.sessions().find(child)).isEmpty();
  }

  /** Every message belongs to one turn, and turns take them in the order that they were stored. */
  @Property(tries = 40, seed = "11")
  void aSessionFollowsItsModel(@ForAll @Size(max = 14) List<Move> moves) {
    id = new SessionId(Stores.freshName());
    Deque<List<String>> openTurns = new ArrayDeque<>();
    boolean closedToSteering = false;
    List<Receipt> sent = new ArrayList<>();
    for (Move move : moves) {
      if (move == Move.SEND) {
        Disposition expected =
            openTurns.isEmpty()
                ? Disposition.NEW_TURN
                : closedToSteering || openTurns.size() > 1
                    ? Disposition.NEXT_TURN_BUFFER
                    : Disposition.ACTIVE_STEER;
        sent.add(send("text", "key " + sent.size()));
        assertThat(sent.getLast().disposition()).isEqualTo(expected);
        if (expected != Disposition.ACTIVE_STEER) {
          openTurns.add(new ArrayList<>());
        }
        openTurns.getLast().add(sent.getLast().messageId());
      } else if (move == Move.SEND_AGAIN && !sent.isEmpty()) {
        assertThat(send("text", "key 0").messageId()).isEqualTo(sent.getFirst().messageId());
      } else if (move == Move.PARK && !openTurns.isEmpty() && !closedToSteering) {
        Turns.park(DATABASE.sql(), claim(), "1.0", Usage.NONE);
        closedToSteering = true;
      } else if (move == Move.STOP && !openTurns.isEmpty()) {
        assertThat(RECORDS.turns().stop(id, null)).isPresent();
        assertThat(claim().stopping()).isTrue();
        closedToSteering = true;
      } else if (move == Move.END && !openTurns.isEmpty()) {
        assertThat(end()).isEqualTo(openTurns.removeFirst());
        closedToSteering = false;
      }
    }

    while (!openTurns.isEmpty()) {
      assertThat(end()).isEqualTo(openTurns.removeFirst());
    }
    if (!sent.isEmpty()) {
      assertThat(RECORDS.sessions().get(id).status()).isEqualTo(Session.Status.IDLE);
    }
  }

  /** Returns the ids of the turn's messages. */
  private List<String> end() {
    HeldTurn turn = RECORDS.turns().stop(id, null).orElseThrow();
    return DATABASE.transaction(transaction -> {
      Turns.Closing closing = Turns.beginClose(transaction, turn, 0);
      Turns.close(transaction, closing, Usage.NONE);
      return closing.untaken().stream().map(Event.MessageReceived::messageId).toList();
    });
  }

  private SessionId spawn() {
    return Children.create(
        DATABASE.sql(), id, "1.0", "wide", new Confines.Ceiling("default", "digest"));
  }

  private List<SessionId> quiet() {
    return RECORDS.turns().openAndQuietFor(Duration.ZERO, 0, Integer.MAX_VALUE).stream()
        .map(Turns.Open::session)
        .toList();
  }

  private HeldTurn claim() {
    return ((Claims.Offer.Held) RECORDS.claims().claim(id)).turn();
  }

  private Receipt send(String text, String key) {
    return RECORDS
        .inbox()
        .store(new Submission(id, text, null, Workstyle.SCRATCH, key), (_, _) -> {});
  }
}
