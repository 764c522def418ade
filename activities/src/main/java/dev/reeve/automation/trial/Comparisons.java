package dev.reeve.automation.trial;

import static dev.reeve.migrations.jooq.Tables.COMPARISONS;
import static dev.reeve.migrations.jooq.Tables.TRIALS;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.ComparisonsRecord;
import dev.reeve.migrations.jooq.tables.records.TrialsRecord;
import dev.reeve.record.approval.Decisions;
import dev.reeve.record.outbox.Outbox;
import dev.reeve.resource.brain.Role;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;

/** Starts, shows and cancels comparisons. Each change is stored first, and needs no worker. */
public final class Comparisons {
  /** The kind of outbox letter whose payload is the id of a comparison that needs its workflow. */
  public static final String BEGIN = "begin comparison";

  /** The kind of outbox letter whose payload is the id of a run that is no longer wanted. */
  public static final String STOP_RUN = "stop trial";

  private final Database database;
  private final Outbox outbox;
  private final Planning planning;

  public Comparisons(Database database, Outbox outbox, Planning planning) {
    this.database = database;
    this.outbox = outbox;
    this.planning = planning;
  }

  /** Returns once the comparison is durable. */
  public Comparison start(Request request) throws InterruptedException {
    return start(request, _ -> {});
  }

  /** The same, unless the check throws for a role that its trials would run. */
  public Comparison start(Request request, Consumer<Role> checkRole) throws InterruptedException {
    String digest = Digests.of(Json.canonical(Json.MAPPER.valueToTree(request)));
    Optional<Comparison> earlier = earlier(request, digest);
    if (earlier.isPresent()) {
      return earlier.get();
    }
    Plan plan = planning.plan(request);
    planning.roles(plan).distinct().forEach(checkRole);
    String id = Ids.next("cmp");
    List<Outbox.Letter> letters =
        database.transaction(transaction ->
            transaction
                        .insertInto(COMPARISONS)
                        .set(COMPARISONS.ID, id)
                        .set(COMPARISONS.IDEMPOTENCY_KEY, request.key())
                        .set(COMPARISONS.REQUEST_DIGEST, digest)
                        .set(COMPARISONS.OWNER, request.owner())
                        .set(COMPARISONS.PLAN, Json.write(plan))
                        .onConflictDoNothing()
                        .execute()
                    == 0
                ? List.of()
                : Outbox.add(transaction, BEGIN, List.of(id)));
    outbox.send(letters);
    return letters.isEmpty() ? earlier(request, digest).orElseThrow() : get(id);
  }

  public Comparison get(String id) {
    return Comparison.of(row(id));
  }

  public Scorecard scorecard(String id) {
    return Scorecard.of(database.sql(), row(id));
  }

  /** Newest first. */
  public Page<Comparison> list(Paging paging) {
    return paging.fetch(
        database.sql().selectFrom(COMPARISONS).where(DSL.noCondition()),
        COMPARISONS.POSITION,
        Comparison::of);
  }

  /** Stops its trials. It does nothing to a comparison that has ended. */
  public Comparison cancel(String id) {
    end(row(id).getId(), Judgement.of(Verdict.INSUFFICIENT, "It was cancelled."), true);
    return get(id);
  }

  /** The first verdict stands. */
  void end(String id, Judgement judgement, boolean cancelled) {
    outbox.send(
        database.transaction(transaction -> {
          List<Outbox.Letter> letters = new ArrayList<>();
          ComparisonsRecord row = lockIfOpen(transaction, id).orElse(null);
          if (row == null) {
            return letters;
          }
          row.setJudgement(Json.write(judgement));
          row.setCancelled(cancelled);
          row.setEndedAt(Instant.now());
          row.update();
          List<String> owners =
              Stream.concat(
                      Stream.ofNullable(row.getOwner()), Stream.of(Comparison.OWNER_PREFIX + id))
                  .toList();
          letters.addAll(Outbox.add(transaction, Decisions.WAKE, owners));
          letters.addAll(
              Outbox.add(
                  transaction,
                  STOP_RUN,
                  open(transaction, id).stream().map(TrialsRecord::getRunId).toList()));
          return letters;
        }));
  }

  static Optional<ComparisonsRecord> lockIfOpen(DSLContext transaction, String id) {
    return transaction
        .selectFrom(COMPARISONS)
        .where(COMPARISONS.ID.eq(id), COMPARISONS.ENDED_AT.isNull())
        .forNoKeyUpdate()
        .fetchOptional();
  }

  /** The trials that have begun and have no result. */
  static List<TrialsRecord> open(DSLContext sql, String id) {
    return sql.fetch(TRIALS, TRIALS.COMPARISON_ID.eq(id), TRIALS.RESULT.isNull());
  }

  ComparisonsRecord row(String id) {
    return Optional.of(id)
        .filter(Manifest.NAME.asMatchPredicate())
        .flatMap(_ -> database.sql().fetchOptional(COMPARISONS, COMPARISONS.ID.eq(id)))
        .orElseThrow(() ->
            Failure.notFound("scorecard_not_found", "There is no scorecard %.64s.".formatted(id)));
  }

  private Optional<Comparison> earlier(Request request, String digest) {
    return Optional.ofNullable(request.key())
        .flatMap(
            key -> database.sql().fetchOptional(COMPARISONS, COMPARISONS.IDEMPOTENCY_KEY.eq(key)))
        .map(row -> {
          if (!row.getRequestDigest().equals(digest)) {
            throw Failure.conflict(
                "idempotency_key_reused",
                "That Idempotency-Key already started another comparison, " + row.getId() + ".");
          }
          return Comparison.of(row);
        });
  }
}
