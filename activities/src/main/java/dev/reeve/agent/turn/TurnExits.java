package dev.reeve.agent.turn;

import dev.reeve.agent.harness.Harness.Outcome;
import dev.reeve.agent.tool.ChangedFiles;
import dev.reeve.base.db.Database;
import dev.reeve.govern.gate.Ruling;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.approval.Approvals;
import dev.reeve.record.approval.Waiter;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Event.TurnEnded.Status;
import dev.reeve.record.journal.FileChange;
import dev.reeve.record.journal.History;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.Transcript;
import dev.reeve.record.journal.Usage;
import dev.reeve.record.session.HeldTurn;
import dev.reeve.record.session.Turns;
import dev.reeve.resource.project.Workplaces;
import dev.reeve.workflows.session.Progress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Parks and ends turns. Each is one fenced transaction over the journal, the session and the
 * ledger.
 */
public final class TurnExits {
  /** Rolls a completion back. */
  private static final class Steered extends RuntimeException {}

  private final Database database;
  private final ChangedFiles changedFiles;
  private final Workplaces workplaces;
  private final Clock clock;

  public TurnExits(
      Database database, ChangedFiles changedFiles, Workplaces workplaces, Clock clock) {
    this.database = database;
    this.changedFiles = changedFiles;
    this.workplaces = workplaces;
    this.clock = clock;
  }

  /** The card and the place to resume from become visible together. */
  Progress park(
      HeldTurn held, JournalWriter journal, Ruling.Parked parked, @Nullable Duration expiry) {
    Instant expiresAt = expiry == null ? null : clock.instant().plus(expiry);
    return journal.release(
        (transaction, record) -> {
          Turns.park(transaction, held, parked.call());
          record.accept(
              parked.on(
                  Approvals.join(
                      transaction,
                      parked.request(),
                      new Waiter(journal.owner(), parked.call()),
                      expiresAt)));
          return Progress.PARKED;
        });
  }

  /**
   * The way back from a park: the ledger's outcome goes into the journal, where the gate reads it.
   */
  void recordAnswers(JournalWriter journal) {
    for (Transcript.OpenCall call : journal.history().transcript().openCalls()) {
      if (journal.history().call(call.id()) instanceof CallState.Asked) {
        journal.append(
            Approvals.outcome(database.sql(), new Waiter(journal.owner(), call.id()))
                .orElseThrow());
      }
    }
  }

  /**
   * Empty if the turn may not complete yet, because a message has joined it that the model has not
   * seen.
   */
  Optional<Progress> end(HeldTurn held, JournalWriter journal, Outcome outcome)
      throws InterruptedException {
    History history = journal.history();
    List<FileChange> changes =
        changedFiles.of(history, () -> workplaces.of(held.session(), held.project())).orElse(null);
    Event.TurnEnded ending = ending(outcome, history.usage(), changes);
    try {
      return Optional.of(
          journal.release(
              (transaction, record) -> {
                Turns.Closing closing = Turns.beginClose(transaction, held, history.lastInput());
                if (ending.status() == Status.COMPLETED && !closing.untaken().isEmpty()) {
                  throw new Steered();
                }
                closeOpenCalls(transaction, journal, record);
                closing.untaken().forEach(record);
                record.accept(ending);
                return Turns.close(transaction, closing, history.usage());
              }));
    } catch (Steered _) {
      return Optional.empty();
    }
  }

  /** Providers refuse a conversation in which a call has no result. */
  private static void closeOpenCalls(
      DSLContext transaction, JournalWriter journal, Consumer<Event> record) {
    for (Transcript.OpenCall call : journal.history().transcript().openCalls()) {
      CallState state = journal.history().call(call.id());
      if (state instanceof CallState.Asked) {
        Approvals.leave(transaction, new Waiter(journal.owner(), call.id())).ifPresent(record);
      }
      record.accept(
          Event.ActionFinished.of(
              call.id(),
              state instanceof CallState.Started
                  ? ActionResult.unknown("The turn was ended while this call ran.")
                  : ActionResult.error("Not run: the turn was ended first.")));
    }
  }

  private Event.TurnEnded ending(Outcome outcome, Usage usage, @Nullable List<FileChange> changes) {
    return switch (outcome) {
      case Outcome.Completed completed ->
          new Event.TurnEnded(Status.COMPLETED, completed.text(), null, null, usage, changes);
      case Outcome.Stopped _ ->
          new Event.TurnEnded(Status.STOPPED, null, null, null, usage, changes);
      case Outcome.Failed failed ->
          new Event.TurnEnded(Status.FAILED, null, failed.error(), failed.code(), usage, changes);
      case Outcome.Limited limited -> {
        Instant reset = clock.instant().plus(limited.resetsIn()).truncatedTo(ChronoUnit.SECONDS);
        yield ending(
            new Outcome.Failed(
                "provider_limited",
                limited.reason() + " It asks for no more calls before " + reset + "."),
            usage,
            changes);
      }
      case Outcome.Parked _ -> throw new IllegalArgumentException("A parked turn has not ended");
    };
  }
}
