package dev.reeve.record.budget;

import static dev.reeve.migrations.jooq.Tables.DAILY_SPEND;
import static dev.reeve.record.budget.Spending.total;
import static org.jooq.impl.DSL.noCondition;

import dev.reeve.base.db.Database;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Records;
import org.jspecify.annotations.Nullable;

/** A role's limits, beside what it has spent of them. */
public final class Balances {
  /**
   * One limit.
   *
   * @param limit for a day or a role, with what approved cards have added
   * @param spent null for a turn or a session, since each of those has its own
   */
  public record Line(String span, String measure, long limit, @Nullable Long spent) {}

  private static final List<Map.Entry<String, ToLongFunction<Limits>>> MEASURES =
      List.of(
          Map.entry("microUsd", Limits::microUsd),
          Map.entry("calls", Limits::calls),
          Map.entry("tokens", Limits::tokens),
          Map.entry("workMillis", Limits::workMillis));

  private final Database database;
  private final Budgets budgets;

  public Balances(Database database, Budgets budgets) {
    this.database = database;
    this.budgets = budgets;
  }

  public List<Line> of(String role, Budget budget) {
    LocalDate today = budgets.today();
    return Stream.of(
            lines("turn", budget.turn(), null),
            lines("session", budget.session(), null),
            lines(Purse.ofDay(role, budget, today), DAILY_SPEND.DAY.eq(today)),
            lines(Purse.ofRole(role, budget), noCondition()))
        .flatMap(lines -> lines)
        .toList();
  }

  private Stream<Line> lines(Purse purse, Condition days) {
    if (purse.limits().equals(Limits.NONE)) {
      return Stream.empty();
    }
    int refills = 0;
    while (budgets.isRaised(purse.card(refills, ""))) {
      refills++;
    }
    Limits spent =
        database
            .sql()
            .select(
                total(DAILY_SPEND.CALLS),
                total(DAILY_SPEND.TOKENS),
                total(DAILY_SPEND.MICRO_USD),
                total(DAILY_SPEND.WORK_MILLIS))
            .from(DAILY_SPEND)
            .where(DAILY_SPEND.ROLE.eq(purse.role()), days)
            .fetchSingle(Records.mapping(Limits::new));
    return lines(purse.key(), purse.limits().times(refills + 1), spent);
  }

  private static Stream<Line> lines(String span, Limits limits, @Nullable Limits spent) {
    return MEASURES.stream()
        .map(measure ->
            new Line(
                span,
                measure.getKey(),
                measure.getValue().applyAsLong(limits),
                spent == null ? null : measure.getValue().applyAsLong(spent)))
        .filter(line -> line.limit() < Budget.UNLIMITED);
  }
}
