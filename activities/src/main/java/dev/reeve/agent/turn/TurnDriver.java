package dev.reeve.agent.turn;

import dev.reeve.agent.harness.Harness;
import dev.reeve.agent.harness.Harness.Outcome;
import dev.reeve.agent.harness.Turn;
import dev.reeve.agent.tool.Jails;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.failure.FullDisk;
import dev.reeve.govern.gate.Questions;
import dev.reeve.govern.gate.Ruling;
import dev.reeve.govern.gate.Suspension;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.artifact.Artifacts;
import dev.reeve.record.budget.MustWait;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Fenced;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.session.HeldTurn;
import dev.reeve.workflows.session.Progress;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jooq.exception.DataAccessException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a claimed turn from wherever its journal stands to its end or its next pause. */
public final class TurnDriver {
  public static final Event.Notice INTERRUPTED =
      new Event.Notice("The turn was interrupted, and goes on from its journal.");

  private static final Logger log = LoggerFactory.getLogger(TurnDriver.class);

  private final Journal journal;
  private final TurnSetup setup;
  private final Harness harness;
  private final TurnExits exits;
  private final Jails jails;
  private final Artifacts artifacts;
  private final List<TurnHook> hooks;

  public TurnDriver(
      Journal journal,
      TurnSetup setup,
      Harness harness,
      TurnExits exits,
      Jails jails,
      Artifacts artifacts,
      List<TurnHook> hooks) {
    this.hooks = hooks;
    this.journal = journal;
    this.setup = setup;
    this.harness = harness;
    this.exits = exits;
    this.jails = jails;
    this.artifacts = artifacts;
  }

  /**
   * Closes a turn whose stop is stored.
   *
   * @throws Fenced if another has claimed it since, and will close it
   */
  public Progress closeStopped(HeldTurn held) throws InterruptedException {
    return exits.end(held, open(held), new Outcome.Stopped(), hooks).orElseThrow();
  }

  JournalWriter open(HeldTurn held) throws InterruptedException {
    JournalWriter writer = journal.open(held.claim(), held.number());
    if (held.takenOver() || held.stopping()) {
      // After a freeze or a long replay, the jails may be those of a later claim.
      writer.commit();
      jails.reap(writer.owner());
    }
    return writer;
  }

  Progress drive(HeldTurn held, JournalWriter writer, LiveSteering steering)
      throws InterruptedException {
    noteTakeover(held, writer);

    while (true) {
      Optional<Progress> progress = attempt(held, writer, steering);
      if (progress.isPresent()) {

        return progress.get();
      }
      steering.expectMessages();
    }
  }

  /** Parks a turn that this host cannot run, until it is woken. */
  public Progress putOff(HeldTurn held, String reason) throws InterruptedException {
    JournalWriter writer = open(held);
    noteTakeover(held, writer);
    return exits.rest(held, writer, new Event.TurnResting(reason, null));
  }

  private void noteTakeover(HeldTurn held, JournalWriter writer) {
    if (held.takenOver() && writer.history().start().isPresent()) {
      writer.append(INTERRUPTED);
      hooks.forEach(hook -> hook.recovering(writer));
    }
  }

  /** Empty if a message joined the turn just as it was about to complete. */
  private Optional<Progress> attempt(HeldTurn held, JournalWriter writer, LiveSteering steering)
      throws InterruptedException {
    Outcome outcome;
    try {
      Turn turn = setup.open(held, writer, steering);
      outcome = unlessUnasked(turn, run(turn));
      if (outcome instanceof Outcome.Parked parked) {
        return letGo(writer, () -> exits.park(held, turn.caller(), parked.on()));
      }
      if (outcome instanceof Outcome.Limited limited) {
        return letGo(writer, () -> exits.sleep(held, writer, limited));
      }
    } catch (MustWait.Paused _) {
      return letGo(writer, () -> exits.hold(held, writer));
    } catch (Fenced | DataAccessException notTheTurnsFault) {
      throw notTheTurnsFault;
    } catch (RuntimeException | StackOverflowError e) {
      // An interrupt can surface as any failure, and must not end the turn.
      if (steering.isAbandoned()) {
        throw new InterruptedException();
      }
      outcome =
          (FullDisk.caused(e) ? FullDisk.failure() : e) instanceof Failure failure
              ? new Outcome.Failed(failure.code(), failure.getMessage())
              : new Outcome.Failed("internal_error", artifacts.storeDefect(writer.owner(), e));
    }
    return exits.end(held, writer, outcome, hooks);
  }

  /**
   * A CLI that was kept warm does not wait for days. After the pause it may be the next claim's.
   */
  private Optional<Progress> letGo(JournalWriter writer, Supplier<Progress> pause)
      throws InterruptedException {
    writer.checkClaim();
    try {
      jails.reapCli(writer.owner());
    } catch (Failure e) {
      log.warn("The CLI of {} is left to expire: {}", writer.owner(), e.getMessage());
    }
    return Optional.of(pause.get());
  }

  /** A question that is not about one action, such as a budget's, has no denial but the turn's. */
  private static Outcome unlessUnasked(Turn turn, Outcome outcome) {
    if (!(outcome instanceof Outcome.Parked(Ruling.Parked on)) || on.request() == null) {
      return outcome;
    }
    String code = on.card().kind() == ApprovalRequest.Kind.BUDGET ? "over_budget" : "needs_person";
    return turn.caller()
        .subject()
        .insteadOfAsking(on.card().reason())
        .<Outcome>map(refusal -> new Outcome.Failed(code, refusal))
        .orElse(outcome);
  }

  private Outcome run(Turn turn) throws InterruptedException {
    Optional<Ruling.Parked> open = exits.collectAnswers(turn.journal());
    if (open.isPresent()) {
      return new Outcome.Parked(open.get());
    }
    try {
      turn.steering().checkpoint();
      for (TurnHook hook : hooks) {
        hook.opening(turn);
      }
      Outcome outcome = harness.run(turn);
      for (TurnHook hook : hooks) {
        outcome =
            outcome instanceof Outcome.Completed answer ? hook.completing(turn, answer) : outcome;
      }
      return outcome;
    } catch (MustWait.ForPerson wait) {
      return new Outcome.Parked(
          Questions.question(
              wait.call(),
              wait.request(),
              wait.summary(),
              Verdict.ask(Verdict.Source.BUDGET, wait.request().reason())));
    } catch (Suspension suspension) {
      return new Outcome.Parked(suspension.on());
    } finally {
      hooks.reversed().forEach(hook -> hook.leaving(turn.journal()));
    }
  }
}
