package dev.reeve.govern.gate;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Words;
import dev.reeve.base.redis.Bus;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.approval.Approvals;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.Topics;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jooq.DSLContext;

/** Puts a caller's questions on cards, and brings the ledger's answers into its journal. */
public final class Questions {
  /** Marks the id of a question that a running process raised, and that no tool call waits on. */
  static final String ASIDE = "aside ";

  private static final Duration LOOK_EVERY = Duration.ofSeconds(1);

  private final Database database;
  private final Bus bus;
  private final Clock clock;
  private final Duration patience;

  /**
   * What runs is held for {@code patience} while a person is asked, before the turn has to park.
   */
  public Questions(Database database, Bus bus, Clock clock, Duration patience) {
    this.patience = patience;
    this.database = database;
    this.bus = bus;
    this.clock = clock;
  }

  /**
   * Joins the question's card within the caller's fenced transaction, and returns the event to
   * journal.
   */
  public Event.ApprovalRequested join(
      DSLContext transaction, Caller caller, Ruling.Parked question) {
    Duration expiry = caller.subject().role().approvalExpiry();
    Instant expiresAt = expiry == null ? null : clock.instant().plus(expiry);
    return question.on(
        Approvals.join(transaction, question.card(), caller.waiter(question.call()), expiresAt));
  }

  /**
   * Journals the answers that have come. The model is told of those that came too late for the
   * process that asked.
   *
   * @return a question that is still open, on which the caller must park
   */
  public Optional<Ruling.Parked> collect(JournalWriter journal) {
    Optional<Ruling.Parked> open = Optional.empty();
    for (Event.ApprovalRequested asked : journal.history().openQuestions()) {
      if (!hear(journal, asked.call(), asked.call().startsWith(ASIDE)) && open.isEmpty()) {
        open = Optional.of(again(journal, asked));
      }
    }
    return open;
  }

  /**
   * Raises the card without parking, unless the turn has done so. Returns false if too many are
   * open.
   */
  boolean raiseAside(Caller caller, Ruling.Parked question, int mostOpen) {
    JournalWriter journal = caller.journal();
    synchronized (journal.history().questionLock()) {
      if (journal.history().call(question.call()) instanceof CallState.New) {
        if (journal.history().openQuestions().size() >= mostOpen) {
          return false;
        }
        journal.append(journal.whileHeld(transaction -> join(transaction, caller, question)));
      }
      return true;
    }
  }

  /** The answer, if it comes promptly. */
  Optional<Event.ApprovalSettled> awaitAside(JournalWriter journal, String call)
      throws InterruptedException {
    var decided = new Semaphore(0);
    try (var _ = bus.subscribe(Topics.decided(journal.owner()), _ -> decided.release())) {
      while (journal.history().call(call) instanceof CallState.Asked asked) {
        long left = patience.toNanos() - (System.nanoTime() - asked.sinceNanos());
        if (!hear(journal, call, call.startsWith(ASIDE) && left < -LOOK_EVERY.toNanos())) {
          if (left <= 0) {
            return Optional.empty();
          }
          var _ = decided.tryAcquire(Math.min(left, LOOK_EVERY.toNanos()), TimeUnit.NANOSECONDS);
        }
      }
      return Optional.of(((CallState.Answered) journal.history().call(call)).answer());
    }
  }

  Ruling.Parked again(JournalWriter journal, Event.ApprovalRequested asked) {
    ApprovalRequest request = Approvals.request(database.sql(), journal.owner(), asked.call());
    return new Ruling.Parked(
        asked.call(), request, asked.summary(), asked.digest(), asked.verdict());
  }

  public static Ruling.Parked question(
      String call, ApprovalRequest request, String summary, Verdict verdict) {
    return new Ruling.Parked(call, request, summary, Digests.of(request.subject()), verdict);
  }

  /** The answer in words, for a verdict or for the model. */
  static String outcome(Event.ApprovalSettled answer) {
    return "Approval "
        + answer.approvalId()
        + " was "
        + Words.of(answer.status())
        + (answer.reason() == null ? "." : ": " + answer.reason());
  }

  /** Returns whether the question has its answer. */
  private boolean hear(JournalWriter journal, String call, boolean late) {
    synchronized (journal.history().questionLock()) {
      if (!(journal.history().call(call) instanceof CallState.Asked asked)) {
        return true;
      }
      Optional<Event.ApprovalSettled> answer =
          Approvals.outcome(database.sql(), journal.owner(), call);
      answer.ifPresent(settled ->
          journal.append(late ? settled.telling(note(asked.question(), settled)) : settled));
      return answer.isPresent();
    }
  }

  private static String note(Event.ApprovalRequested question, Event.ApprovalSettled answer) {
    String advice =
        answer.status() == Event.ApprovalSettled.Status.APPROVED
            ? "Connections were refused while it waited, so run again whatever failed for that reason."
            : "Go on without it.";
    return "[Reeve] A person was asked to let you "
        + question.summary()
        + ". "
        + outcome(answer)
        + " "
        + advice;
  }
}
