package dev.reeve.agent.turn;

import dev.reeve.agent.harness.Harness.Outcome;
import dev.reeve.agent.tool.ChangedFiles;
import dev.reeve.govern.gate.Caller;
import dev.reeve.govern.gate.Questions;
import dev.reeve.govern.gate.Ruling;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.approval.Approvals;
import dev.reeve.record.budget.Pause;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Event.TurnEnded.Status;
import dev.reeve.record.journal.FileChange;
import dev.reeve.record.journal.History;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.Transcript;
import dev.reeve.record.journal.Usage;
import dev.reeve.record.outbox.Outbox;
import dev.reeve.record.session.Children;
import dev.reeve.record.session.HeldTurn;
import dev.reeve.record.session.Turns;
import dev.reeve.resource.project.Workplaces;
import dev.reeve.workflows.session.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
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

  /** Rolls a completion back until a message that was promised this turn is admitted or not. */
  private static final class Reserved extends RuntimeException {}

  private static final Duration LONGEST_HOLD = Duration.ofSeconds(30);
  private static final Duration LOOK_EVERY = Duration.ofMillis(50);

  private final Outbox outbox;
  private final Questions questions;
  private final ChangedFiles changedFiles;
  private final Workplaces workplaces;
  private final Pause pause;

  public TurnExits(
      Outbox outbox,
      Questions questions,
      ChangedFiles changedFiles,
      Workplaces workplaces,
      Pause pause) {
    this.outbox = outbox;
    this.questions = questions;
    this.changedFiles = changedFiles;
    this.workplaces = workplaces;
    this.pause = pause;
  }

  /** The card and the place to resume from become visible together. */
  Progress park(HeldTurn held, Caller caller, Ruling.Parked question) {
    return caller
        .journal()
        .release((transaction, record) -> {
          Usage soFar = caller.journal().history().usage();
          if (question.request() == null) {
            return Turns.rest(transaction, held, question.summary(), null, soFar);
          }
          Turns.park(transaction, held, question.call(), soFar);
          record.accept(questions.join(transaction, caller, question));
          return Progress.PARKED;
        });
  }

  /** Sleeps on the workflow's timer. Any wake ends that, and the turn looks again. */
  Progress sleep(HeldTurn held, JournalWriter journal, Outcome.Limited limited) {
    String reason = "No runtime can serve for now. " + limited.reason();
    return rest(held, journal, new Event.TurnResting(reason, limited.resetsAt()));
  }

  Progress rest(HeldTurn held, JournalWriter journal, Event.TurnResting resting) {
    return journal.release(
        (transaction, record) -> rest(transaction, record, held, journal, resting));
  }

  /** A pause that has ended meanwhile will wake nobody, so the turn is then run again at once. */
  Progress hold(HeldTurn held, JournalWriter journal) {
    var resting = new Event.TurnResting("Agents are paused. `reeve resume` releases them.", null);
    return journal.release((transaction, record) -> {
      boolean paused = pause.holds(transaction);
      Progress progress = rest(transaction, record, held, journal, resting);
      return paused ? progress : Progress.MORE;
    });
  }

  private static Progress rest(
      DSLContext transaction,
      Consumer<Event> record,
      HeldTurn held,
      JournalWriter journal,
      Event.TurnResting resting) {
    if (!journal.history().isResting(resting.reason())) {
      record.accept(resting);
    }
    return Turns.rest(
        transaction, held, resting.reason(), resting.until(), journal.history().usage());
  }

  /** The way back from a park. The turn parks again if another of its questions is still open. */
  Optional<Ruling.Parked> collectAnswers(JournalWriter journal) {
    return questions.collect(journal);
  }

  /**
   * Empty if the turn may not complete yet, because a message has joined it that the model has not
   * seen.
   */
  Optional<Progress> end(
      HeldTurn held, JournalWriter journal, Outcome outcome, List<TurnHook> hooks)
      throws InterruptedException {
    History history = journal.history();
    List<FileChange> changes =
        changedFiles.of(journal, () -> workplaces.of(held.session(), held.style())).orElse(null);
    Event.TurnEnded ending = ending(outcome, history.usage(), changes);
    Instant holdUntil = Instant.now().plus(LONGEST_HOLD);
    while (true) {
      try {
        return close(held, journal, ending, Instant.now().isBefore(holdUntil), hooks);
      } catch (Reserved _) {
        Thread.sleep(LOOK_EVERY);
      }
    }
  }

  private Optional<Progress> close(
      HeldTurn held,
      JournalWriter journal,
      Event.TurnEnded ending,
      boolean patient,
      List<TurnHook> hooks) {
    History history = journal.history();
    List<Outbox.Letter> letters = new ArrayList<>();
    try {
      Progress progress =
          journal.release((transaction, record) -> {
            Turns.Closing closing = Turns.beginClose(transaction, held, history.lastInput());
            if (ending.status() == Status.COMPLETED && !closing.untaken().isEmpty()) {
              throw new Steered();
            }
            if (ending.status() == Status.COMPLETED && patient && closing.isReserved()) {
              throw new Reserved();
            }
            Approvals.leaveAll(transaction, journal.owner()).forEach(record);
            closeOpenCalls(journal, record);
            closing.untaken().forEach(record);
            record.accept(ending);
            hooks.forEach(hook -> hook.ending(transaction, held, history));
            letters.addAll(Children.turnEnded(transaction, closing.session()));
            return Turns.close(transaction, closing, history.usage());
          });
      outbox.send(letters);
      return Optional.of(progress);
    } catch (Steered _) {
      return Optional.empty();
    }
  }

  /** Providers refuse a conversation in which a call has no result. */
  private static void closeOpenCalls(JournalWriter journal, Consumer<Event> record) {
    for (Transcript.OpenCall call : journal.history().transcript().openCalls()) {
      CallState state = journal.history().call(call.id());

      record.accept(
          Event.ActionFinished.of(
              call.id(),
              state instanceof CallState.Started started && !started.suspended()
                  ? ActionResult.unknown("The turn was ended while this call ran.")
                  : ActionResult.error("Not run: the turn was ended first.")));
    }
  }

  private Event.TurnEnded ending(Outcome outcome, Usage usage, @Nullable List<FileChange> changes) {
    return switch (outcome) {
      case Outcome.Completed completed ->
          new Event.TurnEnded(
              Status.COMPLETED, completed.text(), null, null, usage, changes, completed.output());
      case Outcome.Stopped _ ->
          new Event.TurnEnded(Status.STOPPED, null, null, null, usage, changes);
      case Outcome.Failed failed ->
          new Event.TurnEnded(Status.FAILED, null, failed.error(), failed.code(), usage, changes);

      case Outcome.Parked _, Outcome.Limited _ ->
          throw new IllegalArgumentException("A parked turn has not ended");
    };
  }
}
