package dev.reeve.automation.trigger;

import static dev.reeve.migrations.jooq.Tables.FIRINGS;
import static org.jooq.impl.DSL.field;

import dev.reeve.automation.scenario.Run;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.FiringsRecord;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jooq.Condition;
import org.jspecify.annotations.Nullable;

/** Each tick and each delivery that asked for a run. One that has its run never gets another. */
public final class Firings {
  /** It has a run, or why none could start, or neither yet. */
  public record Firing(String id, @Nullable String runId, @Nullable String error, Instant at) {}

  /** The id is the sender's for a delivery, and the workflow's for a tick. */
  record Key(String scenario, String trigger, String id) {}

  private final Database database;

  public Firings(Database database) {
    this.database = database;
  }

  public Page<Firing> list(String scenario, String trigger, Paging paging) {
    return paging.fetch(
        database.sql().selectFrom(FIRINGS).where(of(scenario, trigger)),
        FIRINGS.POSITION,
        Firings::firing);
  }

  /**
   * Finds it, or records it. Empty if it is new, and the last minute has had its share.
   *
   * @param occasion finds an earlier one too, whatever its id
   */
  Optional<Firing> admit(Key key, @Nullable String occasion, int perMinute) {
    return database.transaction(transaction -> {
      transaction.execute(
          "select pg_advisory_xact_lock(hashtext(?), hashtext(?))", key.scenario(), key.trigger());
      Optional<FiringsRecord> known =
          transaction
              .fetchOptional(FIRINGS, is(key))
              .or(() ->
                  Optional.ofNullable(occasion)
                      .flatMap(same ->
                          transaction.fetchOptional(
                              FIRINGS,
                              of(key.scenario(), key.trigger()),
                              FIRINGS.OCCASION.eq(same))));
      Condition recent = FIRINGS.AT.gt(field("now() - interval '1 minute'", Instant.class));
      if (known.isPresent()
          || transaction.fetchCount(FIRINGS, of(key.scenario(), key.trigger()), recent)
              >= perMinute) {
        return known.map(Firings::firing);
      }
      return transaction
          .insertInto(FIRINGS, FIRINGS.SCENARIO, FIRINGS.TRIGGER, FIRINGS.ID, FIRINGS.OCCASION)
          .values(key.scenario(), key.trigger(), key.id(), occasion)
          .returning()
          .fetchOptional(Firings::firing);
    });
  }

  /**
   * Starts the run of one that is admitted. If that fails for good, the receivers are told, once.
   *
   * @param start is given the run's idempotency key
   */
  Run start(Key key, String origin, List<Receiver> receivers, Function<String, Run> start) {
    try {
      Run run = start.apply(String.join("/", "trigger", key.scenario(), key.trigger(), key.id()));
      database
          .sql()
          .update(FIRINGS)
          .set(FIRINGS.RUN_ID, run.id())
          .setNull(FIRINGS.ERROR)
          .where(is(key))
          .execute();
      return run;
    } catch (Failure failure) {
      if (failure.kind() != Failure.Kind.UNAVAILABLE) {
        fail(key, origin, receivers, failure.getMessage());
      }
      throw failure;
    }
  }

  private void fail(Key key, String origin, List<Receiver> receivers, String error) {
    var notice =
        new Notices.Notice(
            key.scenario(), Run.Status.FAILED, null, origin, null, error, Instant.now());
    var _ =
        database.transaction(transaction -> {
          int first =
              transaction
                  .update(FIRINGS)
                  // As JSON, since it may quote a NUL from the delivery.
                  .set(FIRINGS.ERROR, Json.write(error))
                  .where(is(key), FIRINGS.RUN_ID.isNull(), FIRINGS.ERROR.isNull())
                  .execute();
          Notices.add(transaction, first == 1 ? receivers : List.of(), notice);
          return first;
        });
  }

  private static Condition of(String scenario, String trigger) {
    return FIRINGS.SCENARIO.eq(scenario).and(FIRINGS.TRIGGER.eq(trigger));
  }

  private static Condition is(Key key) {
    return of(key.scenario(), key.trigger()).and(FIRINGS.ID.eq(key.id()));
  }

  private static Firing firing(FiringsRecord row) {
    String error = row.getError() == null ? null : Json.read(row.getError(), String.class);
    return new Firing(row.getId(), row.getRunId(), error, row.getAt());
  }
}
