package dev.reeve.record.budget;

import dev.reeve.base.db.Database;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.journal.Usage;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Holds roles to their budgets, before the spend. A limit on calls is never exceeded. What a call
 * costs is known only afterwards, so each running turn can exceed the others by one call.
 */
public final class Budgets {
  private record RoleDay(String role, LocalDate day) {}

  private final Database database;
  private final Clock clock;
  private final Map<RoleDay, DailyMeter> meters = new ConcurrentHashMap<>();

  public Budgets(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  /**
   * Takes one model call out of the budget.
   *
   * @param ofTurn what the turn has used so far
   * @throws Failure if there is none left
   */
  public void reserve(String role, Budget budget, Usage ofTurn) {
    refuse(
        role, "turn", reached(budget.turn(), ofTurn.calls(), ofTurn.tokens(), ofTurn.microUsd()));
    if (ofTurn.unpricedCalls() > 0 && budget.limitsOnlyMoney()) {
      throw Failure.conflict(
          "budget_unenforceable",
          "The role %s limits only money, and its model's price is unknown. Add the price to reeve.yaml, or a limit on calls or tokens to brain/roles/%s.md."
              .formatted(role, role));
    }
    refuse(role, "day", meter(role).reserve(budget.day()));
  }

  public void charge(String role, Usage usage) {
    meter(role).charge(usage);
  }

  /** Reports what was spent, and hands back the calls that this process holds unused. */
  public void settle() {
    LocalDate yesterday = today().minusDays(1);
    meters.values().forEach(DailyMeter::settle);
    meters.keySet().removeIf(key -> key.day().isBefore(yesterday));
  }

  /** The limit that this much spending has reached, in words. */
  static Optional<String> reached(Budget.Limits limits, long calls, long tokens, long microUsd) {
    if (calls >= limits.calls()) {
      return Optional.of(limits.calls() + " model calls");
    }
    if (tokens >= limits.tokens()) {
      return Optional.of(limits.tokens() + " tokens");
    }
    if (microUsd >= limits.microUsd()) {
      return Optional.of(
          "$" + BigDecimal.valueOf(limits.microUsd(), 6).stripTrailingZeros().toPlainString());
    }
    return Optional.empty();
  }

  private static void refuse(String role, String period, Optional<String> reached) {
    if (reached.isPresent()) {
      throw Failure.conflict(
          "budget_exhausted",
          "The role %s has used its budget of %s a %s. To go on, raise budget.%s in brain/roles/%s.md and send another message."
              .formatted(role, reached.get(), period, period, role));
    }
  }

  private DailyMeter meter(String role) {
    return meters.computeIfAbsent(
        new RoleDay(role, today()), key -> new DailyMeter(database, key.role(), key.day()));
  }

  private LocalDate today() {
    return LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC);
  }
}
