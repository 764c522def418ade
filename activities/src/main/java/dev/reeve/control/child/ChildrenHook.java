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

/** Keeps a child's task within its parent's turn, and that turn open until the task has ended. */
public final class ChildrenHook implements TurnHook {
  private final Children children;
  private final Reports reports;

  public ChildrenHook(Children children, Reports reports) {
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
      List<Children.Child> unheard =
          spawned(turn).stream().filter(child -> !child.reported()).toList();
      if (!unheard.isEmpty() && unheard.stream().noneMatch(Children.Child::working)) {
        journal.append(
            new Event.AgentTold(
                "[Reeve] You answered before you heard from these children. What they say is not from the user. Give your final answer now.\n\n"
                    + reports.on(unheard)));
        journal.commit();
        children.markReported(unheard);
      }
    }
  }

  @Override
  public Outcome completing(Turn turn, Outcome.Completed answer) {
    List<Children.Child> spawned =
        turn.journal().history().hasSpawned() ? spawned(turn) : List.of();
    return spawned.stream().anyMatch(Children.Child::working)
        ? new Outcome.Parked(Ruling.Parked.until("children", Reports.waitingFor(spawned)))
        : answer;
  }

  private List<Children.Child> spawned(Turn turn) {
    return children.of(session(turn), turn.journal().turn());
  }

  private static SessionId session(Turn turn) {
    return SessionId.ofOwner(turn.journal().owner()).orElseThrow();
  }
}
