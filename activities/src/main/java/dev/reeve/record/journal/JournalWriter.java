package dev.reeve.record.journal;

import static dev.reeve.migrations.jooq.Tables.JOURNALS;

import dev.reeve.base.db.Database;
import dev.reeve.base.json.Json;
import dev.reeve.base.redis.Bus;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jooq.DSLContext;
import org.jooq.exception.DataAccessException;

/** The one writer of an owner's journal, for one epoch and one turn. */
public final class JournalWriter {
  /** Far shorter than any heartbeat time-out, so a writer that was frozen always asks again. */
  private static final Duration TRUST_CLAIM_FOR = Duration.ofMillis(200);

  private final Database database;
  private final GroupCommit groupCommit;
  private final Bus bus;
  private final Claim claim;
  private final int turn;
  private final History history;
  private final Witness witness;
  private final List<Batch.Row> unstored = new ArrayList<>();
  private volatile long claimProvenAt;
  private volatile boolean releasing;

  JournalWriter(
      Database database,
      GroupCommit groupCommit,
      Bus bus,
      Claim claim,
      int turn,
      History history,
      Witness witness) {
    this.database = database;
    this.groupCommit = groupCommit;
    this.bus = bus;
    this.claim = claim;
    this.turn = turn;
    this.history = history;
    this.witness = witness;
    claimProvenAt = claim.issuedAtNanos();
  }

  public String owner() {
    return claim.owner();
  }

  public int turn() {
    return turn;
  }

  /** Everything journaled so far, the events that are still on their way included. */
  public History history() {
    return history;
  }

  public Witness witness() {
    return witness;
  }

  /** Returns at once. The event is stored within milliseconds, or by the next commit. */
  public void append(Event event) {
    synchronized (this) {
      long sequence = history.lastSequence() + 1;
      unstored.add(row(sequence, event));
      history.accept(sequence, turn, event);
    }
    witness.saw(event);
    var _ = groupCommit.enlist(this, false);
  }

  /** Shows live readers a piece of the answer that is being written. */
  public void stream(String text) {
    bus.publish(Topics.delta(owner()), Json.write(new Delta(history.lastSequence(), turn, text)));
  }

  /**
   * Returns once everything appended is durable.
   *
   * @throws Fenced if the epoch is over
   */
  public void commit() throws InterruptedException {
    try {
      if (!groupCommit.enlist(this, true).get()) {
        commitAlone();
      }
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * Commits unless that has just been done. For work that needs no record, but does need the claim.
   */
  public void checkClaim() throws InterruptedException {
    if (System.nanoTime() - claimProvenAt > TRUST_CLAIM_FOR.toNanos()) {
      commit();
    }
  }

  /**
   * Ends the epoch. One transaction stores everything appended, what {@code change} does, and the
   * events that it gives to its second argument. If that throws, the writer is as it was.
   */
  public <T> T release(BiFunction<DSLContext, Consumer<Event>, T> change) {
    List<Event> last = new ArrayList<>();
    T result;
    releasing = true;
    try {
      result =
          database.transaction(transaction -> {
            lockOwnEpoch(transaction);
            T changed = change.apply(transaction, last::add);
            Batch batch = unstoredWith(last);
            transaction.connection(
                connection -> FencedInsert.WAITING.write(connection, List.of(batch)));
            Journal.claim(transaction, owner());
            return changed;
          });
    } catch (RuntimeException e) {
      releasing = false;
      enlistAgain();
      throw e;
    }
    synchronized (this) {
      unstored.clear();
    }
    last.forEach(witness::saw);
    bus.publish(Topics.stored(owner()), "");
    bus.publish(Topics.released(owner()), "");
    return result;
  }

  /** Whether it is ending its epoch, or has. To others that looks as if it were superseded. */
  public boolean isReleasing() {
    return releasing;
  }

  /** Makes a change to other tables that happens only if the epoch still holds. */
  public <T> T whileHeld(Function<DSLContext, T> change) {
    try {
      return database.transaction(transaction -> {
        lockOwnEpoch(transaction);
        return change.apply(transaction);
      });
    } finally {
      enlistAgain();
    }
  }

  /** A group commit passes over a journal that is locked, even by its own writer. */
  private void enlistAgain() {
    if (!unstored().rows().isEmpty()) {
      var _ = groupCommit.enlist(this, false);
    }
  }

  private void lockOwnEpoch(DSLContext transaction) {
    long epoch =
        transaction
            .select(JOURNALS.EPOCH)
            .from(JOURNALS)
            .where(JOURNALS.OWNER.eq(owner()))
            .forUpdate()
            .fetchSingle()
            .value1();
    if (epoch != claim.epoch()) {
      throw new Fenced(claim);
    }
  }

  private void commitAlone() throws InterruptedException {
    long giveUpAt = System.nanoTime() + Database.OUTAGE_PATIENCE.toNanos();
    while (true) {
      Batch batch = unstored();
      long began = System.nanoTime();
      try (Connection connection = database.connection()) {
        if (FencedInsert.WAITING.write(connection, List.of(batch)).isEmpty()) {
          throw new Fenced(claim);
        }
        stored(batch, began);
        return;
      } catch (SQLException e) {
        if (System.nanoTime() - giveUpAt > 0) {
          throw new DataAccessException("The journal of " + owner() + " cannot be written", e);
        }
        Thread.sleep(250);
      }
    }
  }

  Batch unstored() {
    return unstoredWith(List.of());
  }

  private synchronized Batch unstoredWith(List<Event> last) {
    List<Batch.Row> rows = new ArrayList<>(unstored);
    long sequence = history.lastSequence();
    for (Event event : last) {
      rows.add(row(++sequence, event));
    }
    return new Batch(claim, rows);
  }

  void stored(Batch batch, long began) {
    claimProvenAt = began;
    if (!batch.rows().isEmpty()) {
      long upTo = batch.rows().getLast().sequence();
      synchronized (this) {
        unstored.removeIf(row -> row.sequence() <= upTo);
      }
      bus.publish(Topics.stored(owner()), "");
    }
  }

  private Batch.Row row(long sequence, Event event) {
    return new Batch.Row(sequence, turn, EventTypes.nameOf(event.getClass()), Json.write(event));
  }
}
