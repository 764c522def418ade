package dev.reeve.record.journal;

import static dev.reeve.migrations.jooq.Tables.EVENTS;
import static dev.reeve.migrations.jooq.Tables.JOURNALS;
import static org.jooq.impl.DSL.any;
import static org.jooq.impl.DSL.inline;

import dev.reeve.base.db.Database;
import dev.reeve.base.redis.Bus;
import dev.reeve.migrations.jooq.tables.records.EventsRecord;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jooq.Condition;
import org.jooq.DSLContext;

/** The ordered events of each owner: a session today, and any workflow that needs a record. */
public final class Journal implements AutoCloseable {
  private final Database database;
  private final Bus bus;
  private final GroupCommit groupCommit;
  private final List<Witness.Source> witnesses = new CopyOnWriteArrayList<>();

  public Journal(Database database, Bus bus) {
    this.database = database;
    this.bus = bus;
    groupCommit = new GroupCommit(database);
  }

  /**
   * Locks the journal against every writer, and fences them off for good if the transaction
   * commits.
   */
  public static Claim claim(DSLContext transaction, String owner) {
    long began = System.nanoTime();
    return new Claim(owner, advance(transaction, owner, 1), began);
  }

  /**
   * Locks the journal as a claim would, for a transaction that may yet decide against one, and
   * returns its epoch.
   */
  public static long lock(DSLContext transaction, String owner) {
    return advance(transaction, owner, 0);
  }

  private static long advance(DSLContext transaction, String owner, long by) {
    return transaction
        .insertInto(JOURNALS)
        .set(JOURNALS.OWNER, owner)
        .set(JOURNALS.EPOCH, by)
        .onConflict(JOURNALS.OWNER)
        .doUpdate()
        .set(JOURNALS.EPOCH, JOURNALS.EPOCH.plus(by))
        .returningResult(JOURNALS.EPOCH)
        .fetchSingle()
        .value1();
  }

  /**
   * Tells earlier writers to give up, and replays what the turn needs. The claim must be committed.
   */
  public JournalWriter open(Claim claim, int turn) {
    var history = new History(turn);
    if (claim.epoch() > 1) {
      bus.publish(Topics.claimed(claim.owner()), Long.toString(claim.epoch()));
      long from =
          latest(claim.owner(), Event.ContextCompacted.class, EVENTS.TURN.le(turn))
              .map(Event.ContextCompacted::replayFrom)
              .orElse(1L);
      for (StoredEvent stored : read(claim.owner(), from - 1, Integer.MAX_VALUE)) {
        history.accept(stored.sequence(), stored.turn(), stored.event());
      }
    }
    Witness witness =
        witnesses.isEmpty()
            ? Witness.NONE
            : Witness.all(
                witnesses.stream().map(each -> each.open(claim.owner(), turn, history)).toList());
    return new JournalWriter(database, groupCommit, bus, claim, turn, history, witness);
  }

  /** For each writer that is opened from now on. */
  public void addWitnesses(Witness.Source source) {
    witnesses.add(source);
  }

  public List<StoredEvent> read(String owner, long afterSequence, int limit) {
    return database
        .sql()
        .selectFrom(EVENTS)
        .where(EVENTS.OWNER.eq(owner), EVENTS.SEQUENCE.gt(afterSequence))
        .orderBy(EVENTS.SEQUENCE)
        .limit(limit)
        .fetch(Journal::stored);
  }

  public Optional<Event.TurnEnded> ending(String owner, int turn) {
    return latest(owner, Event.TurnEnded.class, EVENTS.TURN.eq(turn));
  }

  /** The claims among these that a later epoch has ended. */
  public List<Claim> superseded(Collection<Claim> claims) {
    Map<String, Long> epochs =
        database
            .sql()
            .selectFrom(JOURNALS)
            .where(JOURNALS.OWNER.eq(any(claims.stream().map(Claim::owner).toArray(String[]::new))))
            .fetchMap(JOURNALS.OWNER, JOURNALS.EPOCH);
    return claims.stream()
        .filter(claim -> epochs.getOrDefault(claim.owner(), Long.MAX_VALUE) > claim.epoch())
        .toList();
  }

  /**
   * Matches the events of one type. It is inlined so that the planner can use the partial index.
   */
  public static Condition ofType(Class<? extends Event> type) {
    return EVENTS.TYPE.eq(inline(EventTypes.nameOf(type)));
  }

  /** The name under which such events are stored. */
  public static String typeOf(Class<? extends Event> type) {
    return EventTypes.nameOf(type);
  }

  private <E extends Event> Optional<E> latest(String owner, Class<E> type, Condition turns) {
    return database
        .sql()
        .selectFrom(EVENTS)
        .where(EVENTS.OWNER.eq(owner), ofType(type), turns)
        .orderBy(EVENTS.TURN.desc(), EVENTS.SEQUENCE.desc())
        .limit(inline(1))
        .fetchOptional(row -> type.cast(stored(row).event()));
  }

  private static StoredEvent stored(EventsRecord row) {
    return new StoredEvent(
        row.getSequence(), row.getTurn(), row.getType(), row.getAt(), row.getData());
  }

  @Override
  public void close() {
    groupCommit.close();
  }
}
