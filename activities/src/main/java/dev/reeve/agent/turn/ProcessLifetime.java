package dev.reeve.agent.turn;

import dev.reeve.agent.harness.Harness.Outcome;
import dev.reeve.agent.harness.Turn;
import dev.reeve.agent.tool.Processes;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.JournalWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Lets no process outlast the run of its turn, so that a parked turn holds none. */
public final class ProcessLifetime implements TurnHook {
  private static final String ENDED = "its turn ended";
  private static final String PAUSED = "the turn waited for a person or was interrupted";

  private final Processes processes;
  private final Map<JournalWriter, ToolContext> running = new ConcurrentHashMap<>();

  public ProcessLifetime(Processes processes) {
    this.processes = processes;
  }

  @Override
  public void opening(Turn turn) {
    running.put(turn.journal(), turn.tools());
  }

  /** Later hooks find a workspace that nothing writes to any more. */
  @Override
  public Outcome completing(Turn turn, Outcome.Completed answer) {
    var _ = processes.end(turn.tools(), ENDED);
    return answer;
  }

  @Override
  public void leaving(JournalWriter journal) {
    ToolContext context = running.remove(journal);
    if (context == null) {
      return;
    }
    List<String> killed = processes.end(context, PAUSED);
    // Words after the final answer would call for another.
    if (!killed.isEmpty() && !journal.history().transcript().isAnswered()) {
      journal.append(
          new Event.AgentTold(
              "Background processes were killed when %s: %s. Start again those that you still need."
                  .formatted(PAUSED, String.join(", ", killed))));
    }
  }
}
