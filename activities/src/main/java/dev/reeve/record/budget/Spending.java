package dev.reeve.record.budget;

import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static dev.reeve.migrations.jooq.Tables.SPENDING;
import static org.jooq.impl.DSL.any;
import static org.jooq.impl.DSL.coalesce;
import static org.jooq.impl.DSL.excluded;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.sum;

import dev.reeve.base.db.Database;
import dev.reeve.migrations.jooq.tables.records.SpendingRecord;
import dev.reeve.record.journal.Usage;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Record6;
import org.jooq.Records;
import org.jooq.SelectSelectStep;

/** Where the money went. It is added up in memory and stored each second, off the turns' path. */
public final class Spending {
  /** What a report has a row for. */
  public enum By {
    ROLE,
    RUNTIME,
    DAY,
    SESSION,
    PROJECT
  }

  /** The cost is a lower bound where some calls had no price. */
  public record Row(
      String name, long calls, long tokens, long microUsd, long unpricedCalls, long workMillis) {}

  /** The total is of all rows, also those beyond the last shown. */
  public record Report(LocalDate since, By by, List<Row> items, Row total) {}

  private record Key(LocalDate day, String session, String role, String runtime) {}

  private static final int MOST_ROWS = 1_000;
  private static final List<Field<Long>> AMOUNTS =
      List.of(
          SPENDING.CALLS,
          SPENDING.TOKENS,
          SPENDING.MICRO_USD,
          SPENDING.UNPRICED_CALLS,
          SPENDING.WORK_MILLIS);

  private final Database database;
  private final Map<Key, Usage> unstored = new ConcurrentHashMap<>();

  Spending(Database database) {
    this.database = database;
  }

  /** The costliest first, except for days, which are in their order. */
  public Report report(By by, LocalDate since) {
    store();
    Field<String> name =
        switch (by) {
          case ROLE -> SPENDING.ROLE;
          case RUNTIME -> SPENDING.RUNTIME;
          case DAY -> SPENDING.DAY.cast(String.class);
          case SESSION -> SPENDING.SESSION_ID;
          case PROJECT -> coalesce(SESSIONS.PROJECT, inline(""));
        };
    Condition recent = SPENDING.DAY.ge(since);
    List<Row> rows =
        totals(name)
            .from(SPENDING.leftJoin(SESSIONS).on(SESSIONS.ID.eq(SPENDING.SESSION_ID)))
            .where(recent)
            .groupBy(name)
            .orderBy(
                by == By.DAY
                    ? List.of(name.desc())
                    : List.of(
                        sum(SPENDING.MICRO_USD).desc(), sum(SPENDING.TOKENS).desc(), name.asc()))
            .limit(MOST_ROWS)
            .fetch(Records.mapping(Row::new));
    Row total =
        totals(inline("total")).from(SPENDING).where(recent).fetchSingle(Records.mapping(Row::new));
    return new Report(since, by, rows, total);
  }

  void add(LocalDate day, String session, String role, String runtime, Usage usage) {
    unstored.merge(new Key(day, session, role, runtime), usage, Usage::plus);
  }

  synchronized void store() {
    // In one order, so that two processes cannot each hold a row that the other wants.
    Map<Key, Usage> taken = new TreeMap<>(Comparator.comparing(Key::toString));
    unstored.keySet().forEach(key -> taken.put(key, Objects.requireNonNull(unstored.remove(key))));
    if (taken.isEmpty()) {
      return;
    }
    try {
      var _ = database.transaction(transaction -> store(transaction, taken));
    } catch (RuntimeException e) {
      taken.forEach((key, usage) -> unstored.merge(key, usage, Usage::plus));
      throw e;
    }
  }

  private static int store(DSLContext transaction, Map<Key, Usage> taken) {
    // A session that has been deleted meanwhile must leave nothing behind.
    Set<String> present =
        transaction
            .select(SESSIONS.ID)
            .from(SESSIONS)
            .where(
                SESSIONS.ID.eq(
                    any(taken.keySet().stream().map(Key::session).toArray(String[]::new))))
            .forKeyShare()
            .fetchSet(SESSIONS.ID);
    List<SpendingRecord> rows =
        taken.entrySet().stream()
            // What is no session, such as a plan, spends under its owner's name.
            .filter(entry ->
                present.contains(entry.getKey().session())
                    || entry.getKey().session().contains("/"))
            .map(entry -> row(entry.getKey(), entry.getValue()))
            .toList();
    return rows.isEmpty()
        ? 0
        : transaction
            .insertInto(SPENDING)
            .set(rows)
            .onConflict(SPENDING.DAY, SPENDING.SESSION_ID, SPENDING.ROLE, SPENDING.RUNTIME)
            .doUpdate()
            .set(
                AMOUNTS.stream()
                    .collect(
                        Collectors.toMap(
                            amount -> amount, amount -> amount.plus(excluded(amount)))))
            .execute();
  }

  private static SpendingRecord row(Key key, Usage usage) {
    return new SpendingRecord(
        key.day(),
        key.session(),
        key.role(),
        key.runtime(),
        usage.calls(),
        usage.tokens(),
        usage.microUsd(),
        usage.unpricedCalls(),
        usage.workMillis());
  }

  private SelectSelectStep<Record6<String, Long, Long, Long, Long, Long>> totals(
      Field<String> name) {
    return database
        .sql()
        .select(
            name,
            total(SPENDING.CALLS),
            total(SPENDING.TOKENS),
            total(SPENDING.MICRO_USD),
            total(SPENDING.UNPRICED_CALLS),
            total(SPENDING.WORK_MILLIS));
  }

  static Field<Long> total(Field<Long> amount) {
    return coalesce(sum(amount).cast(Long.class), inline(0L));
  }
}
