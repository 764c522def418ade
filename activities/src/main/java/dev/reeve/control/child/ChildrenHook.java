package dev.reeve.control.child;

import dev.reeve.agent.harness.Harness.Outcome;
import dev.reeve.agent.harness.Turn;
import dev.reeve.agent.turn.TurnHook;
import dev.reeve.base.failure.Failure;
import dev.reeve.govern.gate.Ruling;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.session.Children;
import dev.reeve.record.session.SessionId;
import java.util.List;
import java.util.function.Consumer;

/** Keeps a child's task within its parent's turn, and that turn open until the task has ended. */
public final class ChildrenHook implements TurnHook {
  private final Children children;
  private final Reports reports;
  private final Consumer<SessionId> wake;

  public ChildrenHook(Children children, Reports reports, Consumer<SessionId> wake) {
    this.wake = wake;
    this.children = children;
    this.reports = reports;
  }

  @Override
  public void opening(Turn turn) throws InterruptedException {
    JournalWriter journal = turn.journal();
    // A task that was stored just after its parent ended gets no stop.
    if (turn.style().root() != null
        && journal.turn() == Children.TASK_TURN
        && !children.isWanted(session(turn))) {
      throw Failure.conflict("parent_ended", "The turn that spawned this session has ended.");
    }
    if (journal.history().hasSpawned() && journal.history().transcript().isAnswered()) {
      var _ = tellIfAllEnded(turn, unheard(turn));
    }
  }

  @Override
  public Outcome completing(Turn turn, Outcome.Completed answer) throws InterruptedException {
    List<Children.Child> unheard =
        turn.journal().history().hasSpawned() ? unheard(turn) : List.of();
    if (unheard.isEmpty()) {
      return answer;
    }
    if (tellIfAllEnded(turn, unheard)) {
      // No child is left to do it, and their own wakes may have been used up.
      wake.accept(session(turn));
    }
    return new Outcome.Parked(Ruling.Parked.until("children", Reports.waitingFor(unheard)));
  }

  private boolean tellIfAllEnded(Turn turn, List<Children.Child> unheard)
      throws InterruptedException {
    if (unheard.isEmpty() || unheard.stream().anyMatch(Children.Child::working)) {
      return false;
    }
    turn.journal()
        .append(
            new Event.AgentTold(
                "[Reeve] You answered before you heard from these children. What they say is not from the user. Give your final answer now.\n\n"
                    + reports.on(unheard)));
    turn.journal().commit();
    children.markReported(unheard);
    return true;
  }

  private List<Children.Child> unheard(Turn turn) {
    return children.of(session(turn), turn.journal().turn()).stream()
        .filter(child -> child.working() || !child.reported())
        .toList();
  }

  private static SessionId session(Turn turn) {
    return SessionId.ofOwner(turn.journal().owner()).orElseThrow();
  }
}
