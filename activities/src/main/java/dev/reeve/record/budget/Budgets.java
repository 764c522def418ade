package dev.reeve.record.budget;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.reeve.base.db.Database;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.approval.Approvals;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.Usage;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Holds roles to their budgets, before the spend. A limit on calls is never exceeded. What a call
 * costs is known only afterwards, so each running turn can exceed the others by one call.
 */
public final class Budgets {
  private static final int REMEMBERED_PURSES = 10_000;

  private record RoleDay(String role, LocalDate day) {}

  private final Database database;
  private final Clock clock;
  private final Spending spending;
  private final Map<RoleDay, DailyMeter> meters = new ConcurrentHashMap<>();
  private final Cache<Purse, Integer> refills =
      Caffeine.newBuilder().maximumSize(REMEMBERED_PURSES).build();

  public Budgets(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
    spending = new Spending(database);
  }

  /** For one run of a turn, whose working time counts from now. */
  public Allowance open(Spender spender, JournalWriter journal) {
    return new Allowance(this, spender, journal);
  }

  public Spending spending() {
    return spending;
  }

  /** Reports what was spent, and hands back the calls that this process holds unused. */
  public void settle() {
    LocalDate yesterday = today().minusDays(1);
    meters.values().forEach(DailyMeter::settle);
    meters.keySet().removeIf(key -> key.day().isBefore(yesterday));
    spending.store();
  }

  public LocalDate today() {
    return LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC);
  }

  void note(Spender spender, String runtime, Usage usage) {
    spending.add(today(), spender.session(), spender.own().role(), runtime, usage);
  }

  /** As far as this process knows. The ledger is read only when a purse looks empty. */
  int refills(Purse purse) {
    return Objects.requireNonNullElse(refills.getIfPresent(purse), 0);
  }

  boolean learnOfRefill(Purse purse, int known, ApprovalRequest card) {
    boolean approved = Approvals.isBudgetRaised(database.sql(), card);
    if (approved) {
      refills.asMap().merge(purse, known + 1, Math::max);
    }
    return approved;
  }

  DailyMeter meter(String role) {
    return meters.computeIfAbsent(
        new RoleDay(role, today()), key -> new DailyMeter(database, key.role(), key.day()));
  }
}
