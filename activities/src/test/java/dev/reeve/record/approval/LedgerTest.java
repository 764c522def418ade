package dev.reeve.record.approval;

import static dev.reeve.record.Stores.DATABASE;
import static dev.reeve.record.Stores.RECORDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.reeve.base.failure.Failure;
import dev.reeve.record.Stores;
import dev.reeve.record.journal.Event;
import dev.reeve.record.outbox.Outbox;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class LedgerTest {
  enum Move {
    JOIN,
    JOIN_AGAIN,
    LOOK,
    APPROVE,
    DENY,
    LEAVE
  }

  private final Set<String> woken = ConcurrentHashMap.newKeySet();
  private final Outbox outbox = new Outbox(DATABASE);
  private final Decisions decisions = new Decisions(DATABASE, outbox, Clock.systemUTC());
  private ApprovalRequest request = freshRequest();

  LedgerTest() {
    outbox.route(Decisions.WAKE, woken::add);
  }

  @Test
  void simultaneousAskersShareOneCardWhateverTheirReasonsAndCapabilityOrder()
      throws InterruptedException {
    List<String> cards =
        Stores.atOnce(
            40,
            n ->
                () -> {
                  var own =
                      new ApprovalRequest(
                          request.kind(),
                          request.subject(),
                          null,
                          n % 2 == 0 ? List.of("a", "b") : List.of("b", "a"),
                          List.of(),
                          "reason " + n);
                  return DATABASE.transaction(
                      transaction -> Approvals.join(transaction, own, freshWaiter(), null));
                });

    assertThat(Set.copyOf(cards)).hasSize(1);
    Approval card = RECORDS.cards().get(cards.getFirst());
    assertThat(card.waiters()).hasSize(40);
    assertThat(card.version()).isEqualTo(40);
  }

  @Test
  void ofOpposingAnswersOnlyOneSideWins() throws InterruptedException {
    String id = join(freshWaiter(), null);

    List<String> results =
        Stores.atOnce(
            10,
            n ->
                () -> {
                  try {
                    return decisions
                        .decide(
                            id,
                            answer(n % 2 == 0 ? Answer.Choice.APPROVE : Answer.Choice.DENY, null))
                        .status()
                        .name();
                  } catch (Failure refused) {
                    return refused.code();
                  }
                });

    assertThat(results).filteredOn("approval_settled"::equals).hasSize(5);
    assertThat(results).filteredOn(RECORDS.cards().get(id).status().name()::equals).hasSize(5);
  }

  @Test
  void aWakeThatFailedIsReplayedByTheSweep() {
    Waiter waiter = freshWaiter();
    Set<String> failed = ConcurrentHashMap.newKeySet();
    outbox.route(
        Decisions.WAKE,
        owner -> {
          if (failed.add(owner)) {
            throw new IllegalStateException("Temporal is down");
          }
          woken.add(owner);
        });
    decisions.decide(join(waiter, null), answer(Answer.Choice.APPROVE, null));
    await().until(() -> failed.contains(waiter.owner()));

    outbox.sweep();

    assertThat(woken).contains(waiter.owner());
  }

  @Test
  void anOverdueCardCannotBeApprovedEvenBeforeTheSweep() {
    Waiter waiter = freshWaiter();
    String id = join(waiter, Instant.now().minusSeconds(1));

    assertThatThrownBy(() -> decisions.decide(id, answer(Answer.Choice.APPROVE, null)))
        .hasMessageContaining("already expired");

    assertThat(outcome(waiter)).contains(Event.ApprovalSettled.Status.EXPIRED);
    await().until(() -> woken.contains(waiter.owner()));
  }

  @Test
  void eachWaiterOfASharedCardExpiresByItsOwnTime() {
    Waiter hasty = freshWaiter();
    Waiter patient = freshWaiter();
    String id = join(hasty, Instant.now().minusSeconds(1));
    join(patient, null);
    Waiter late = freshWaiter();
    join(late, Instant.now().minusSeconds(1));

    decisions.expireOverdue();

    assertThat(List.of(hasty, late))
        .allSatisfy(
            waiter -> assertThat(outcome(waiter)).contains(Event.ApprovalSettled.Status.EXPIRED));
    assertThat(RECORDS.cards().get(id).expiresAt()).isNull();
    assertThat(decisions.decide(id, answer(Answer.Choice.APPROVE, null)).waiters())
        .containsExactly(patient);
    await().until(() -> woken.containsAll(List.of(hasty.owner(), patient.owner(), late.owner())));
  }

  /** An answer reaches exactly the waiters that were on the card when the person looked at it. */
  @Property(tries = 40, seed = "7")
  void theLedgerFollowsItsModel(@ForAll @Size(max = 14) List<Move> moves) {
    request = freshRequest();
    List<Waiter> pending = new ArrayList<>();
    Map<Waiter, Event.ApprovalSettled.Status> settled = new HashMap<>();
    Approval seen = null;
    for (Move move : moves) {
      switch (move) {
        case JOIN -> {
          pending.add(freshWaiter());
          join(pending.getLast(), null);
        }
        case JOIN_AGAIN -> settled.keySet().forEach(retry -> join(retry, null));
        case LOOK ->
            seen = pending.isEmpty() ? null : RECORDS.cards().get(join(pending.getFirst(), null));
        case LEAVE -> {
          if (!pending.isEmpty()) {
            Waiter leaving = pending.removeFirst();
            var left =
                DATABASE
                    .transaction(transaction -> Approvals.leave(transaction, leaving))
                    .orElseThrow();
            assertThat(RECORDS.cards().get(left.approvalId()).status())
                .isEqualTo(pending.isEmpty() ? Approval.Status.WITHDRAWN : Approval.Status.PENDING);
            seen = pending.isEmpty() ? null : seen;
          }
        }
        case APPROVE, DENY -> {
          if (seen != null) {
            decisions.decide(seen.id(), answer(Answer.Choice.valueOf(move.name()), seen.version()));
            var status =
                move == Move.APPROVE
                    ? Event.ApprovalSettled.Status.APPROVED
                    : Event.ApprovalSettled.Status.DENIED;
            seen.waiters().stream()
                .filter(pending::remove)
                .forEach(waiter -> settled.put(waiter, status));
            seen = null;
          }
        }
      }
    }

    assertThat(pending).allSatisfy(waiter -> assertThat(outcome(waiter)).isEmpty());
    assertThat(pending)
        .allSatisfy(waiter ->
            assertThat(RECORDS.cards().get(join(waiter, null)).waiters()).isEqualTo(pending));
    settled.forEach((waiter, status) -> assertThat(outcome(waiter)).contains(status));
    await()
        .pollDelay(Duration.ZERO)
        .until(() -> settled.keySet().stream().allMatch(waiter -> woken.contains(waiter.owner())));
  }

  private String join(Waiter waiter, Instant expiresAt) {
    return DATABASE.transaction(
        transaction -> Approvals.join(transaction, request, waiter, expiresAt));
  }

  private static Optional<Event.ApprovalSettled.Status> outcome(Waiter waiter) {
    return Approvals.outcome(DATABASE.sql(), waiter.owner(), waiter.call())
        .map(Event.ApprovalSettled::status);
  }

  private static Answer answer(Answer.Choice choice, Integer version) {
    return new Answer(choice, null, null, null, version, "test");
  }

  private static Waiter freshWaiter() {
    return new Waiter(Stores.freshName(), "1.0", null);
  }

  private static ApprovalRequest freshRequest() {
    return new ApprovalRequest(
        ApprovalRequest.Kind.ACTION, Stores.freshName(), null, List.of("a", "b"), List.of(), "why");
  }
}
