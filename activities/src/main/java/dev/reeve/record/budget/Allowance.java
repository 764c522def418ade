package dev.reeve.record.budget;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.budget.Spender.Payer;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.History;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.Usage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** What one running turn may still spend. */
public final class Allowance {
  private final Budgets budgets;
  private final Spender spender;
  private final JournalWriter journal;
  private final History history;
  private final Purse ofTurn;
  private final Purse ofSession;
  private final List<Payer> payers;

  /** As far as this run knows. The ledger is read only when a purse looks empty. */
  private final Map<Purse, Integer> refills = new HashMap<>();

  private long chargedAt;

  /** The turn's calls, with those that are under way and so not in its journal yet. */
  private long callsTaken;

  Allowance(Budgets budgets, Spender spender, JournalWriter journal) {
    this.budgets = budgets;
    this.spender = spender;
    this.journal = journal;
    history = journal.history();
    callsTaken = history.usage().calls();
    long uncharged = Math.max(0, spender.workMillis() - history.usage().workMillis());
    chargedAt = System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(uncharged);
    ofTurn = Purse.ofTurn(spender.own(), spender.session(), journal.turn());
    ofSession = Purse.ofSession(spender.own(), spender.session());
    // A role that stands twice in a lineage pays once, by the budget of its eldest.
    payers =
        spender.lineage().stream()
            .filter(payer -> eldestOf(payer.role()).equals(payer))
            .distinct()
            .toList();
  }

  /**
   * Takes one model call out of every budget that binds the turn.
   *
   * @throws MustWait if one is used up, or the agent is going round in a loop
   * @throws Failure if a person has said that it may not go on
   */
  public synchronized void reserve() {
    Repetition.check(history, spender.session());
    Usage journaled = history.usage();
    callsTaken = Math.max(callsTaken, journaled.calls());
    Usage soFar = journaled.plus(calls(callsTaken - journaled.calls())).after(unchargedMillis());
    requireEnforceable(soFar);
    if (spender.related() || history.hasSpawned()) {
      reserveInFamily(soFar);
    } else {
      requireRoom(ofTurn, Limits.of(soFar));
      requireRoom(ofSession, Limits.of(spender.earlier().plus(soFar)));
    }
    payers.forEach(this::reserveOfRole);
    // A no holds even if there is room again, as there is after midnight.
    if (history.wasDeniedBudget()) {
      throw Failure.conflict(
          "budget_exhausted", "More budget was refused. To go on, send another message.");
    }
    callsTaken++;
  }

  /** For a reserved call that got no answer. */
  public synchronized void giveBack() {
    callsTaken--;
  }

  /** The usage of a call, with the time that the turn has worked since the last one. */
  public synchronized Usage timed(Usage ofCall) {
    Usage usage = ofCall.after(unchargedMillis());
    chargedAt = System.nanoTime();
    return usage;
  }

  public void charge(String runtime, Usage usage) {
    payers.forEach(payer -> budgets.meter(payer.role()).charge(usage));
    budgets.note(spender, runtime, usage);
  }

  private static Usage calls(long calls) {
    return new Usage(calls, 0, 0, 0, 0, 0, 0);
  }

  private long unchargedMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - chargedAt);
  }

  private Payer eldestOf(String role) {
    return spender.lineage().stream()
        .filter(one -> one.role().equals(role))
        .findFirst()
        .orElseThrow();
  }

  private void requireEnforceable(Usage soFar) {
    for (Payer payer : payers) {
      if (soFar.unpricedCalls() > 0 && payer.budget().limitsOnlyMoney()) {
        throw Failure.conflict(
            "budget_unenforceable",
            "The role %s limits only money, and its model's price is unknown. Add the price to reeve.yaml, or a limit on calls or tokens to brain/roles/%s.md."
                .formatted(payer.role(), payer.role()));
      }
    }
  }

  private void reserveInFamily(Usage soFar) {
    while (true) {
      Optional<Map.Entry<Purse, Limits>> empty =
          journal.whileHeld(transaction -> {
            Optional<Map.Entry<Purse, Limits>> found =
                Family.lock(transaction, spender, soFar).purses().entrySet().stream()
                    .filter(spent -> filled(spent.getKey()).reachedBy(spent.getValue()).isPresent())
                    .findFirst();
            if (found.isEmpty()) {
              Family.show(transaction, spender.session(), soFar.plus(calls(1)));
            }
            return found;
          });
      if (empty.isEmpty()) {
        return;
      }
      requireRoom(empty.get().getKey(), empty.get().getValue());
    }
  }

  private void reserveOfRole(Payer payer) {
    DailyMeter meter = budgets.meter(payer.role());
    var ofDay = Purse.ofDay(payer.role(), payer.budget(), meter.day());
    var ofRole = Purse.ofRole(payer.role(), payer.budget());
    Limits before = ofRole.limits().equals(Limits.NONE) ? Limits.ZERO : meter.earlierDays();
    while (true) {
      Optional<Limits> refused = meter.reserve(filled(ofDay).least(filled(ofRole).minus(before)));
      if (refused.isEmpty()) {
        return;
      }
      requireRoom(ofDay, refused.get());
      requireRoom(ofRole, refused.get().plus(before));
    }
  }

  private Limits filled(Purse purse) {
    return purse.limits().times(refills.getOrDefault(purse, 0) + 1);
  }

  private void requireRoom(Purse purse, Limits spent) {
    while (true) {
      int known = refills.getOrDefault(purse, 0);
      Optional<String> reached = purse.limits().times(known + 1).reachedBy(spent);
      if (reached.isEmpty()) {
        return;
      }
      ApprovalRequest card = purse.card(known, reached.get());
      if (!budgets.isRaised(card)) {
        String call = CallState.BUDGET + journal.turn() + " " + Digests.of(card.subject());
        if (history.call(call) instanceof CallState.Answered) {
          throw Failure.conflict("budget_exhausted", purse.refusal(reached.get()));
        }
        throw new MustWait.ForPerson(call, card, "go beyond the budget of " + reached.get());
      }
      refills.merge(purse, known + 1, Math::max);
    }
  }
}
