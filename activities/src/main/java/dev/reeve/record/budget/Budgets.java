package dev.reeve.record.budget;

import static dev.reeve.migrations.jooq.Tables.APPROVALS;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.or;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Words;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.approval.Approvals;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.Usage;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jooq.Condition;

/**
 * Holds roles to their budgets, before the spend. A limit on calls is never exceeded. What a call
 * costs is known only afterwards, so each running turn can exceed the others by one call.
 */
public final class Budgets {

  private record RoleDay(String role, LocalDate day) {}

  private final Database database;
  private final Clock clock;
  private final Spending spending;
  private final Map<RoleDay, DailyMeter> meters = new ConcurrentHashMap<>();

  public Budgets(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
    spending = new Spending(database);
  }

  /** For one run of a turn. */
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

  /** The cards for these sessions' own turns and sessions, whoever waited on them. */
  public static Condition cardsOf(List<String> sessions) {
    return APPROVALS
        .KIND
        .eq(inline(Words.of(ApprovalRequest.Kind.BUDGET)))
        .and(or(sessions.stream().map(Purse::mentionOf).map(APPROVALS.REQUEST::contains).toList()));
  }

  boolean isRaised(ApprovalRequest card) {
    return Approvals.isBudgetRaised(database.sql(), card);
  }

  DailyMeter meter(String role) {
    return meters.computeIfAbsent(
        new RoleDay(role, today()), key -> new DailyMeter(database, key.role(), key.day()));
  }
}
