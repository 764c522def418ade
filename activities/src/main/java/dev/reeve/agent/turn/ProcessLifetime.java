package dev.reeve.agent.turn;

import dev.reeve.agent.harness.Harness.Outcome;
import dev.reeve.agent.harness.Turn;
import dev.reeve.agent.tool.Processes;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.History;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.Message;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Lets no process outlast the run of its turn, so that a parked turn holds none. */
public final class ProcessLifetime implements TurnHook {
  private static final String ENDED = "its turn ended";
  private static final String PAUSED = "the turn waited for a person or was interrupted";

  private static final Pattern BACKGROUND = Pattern.compile("\"background\"\\s*:\\s*true");

  private final Processes processes;
  private final Map<JournalWriter, ToolContext> running = new ConcurrentHashMap<>();

  public ProcessLifetime(Processes processes) {
    this.processes = processes;
  }

  @Override
  public void recovering(JournalWriter journal) {
    History history = journal.history();
    boolean startedAny =
        history.transcript().entries().stream()
            .filter(entry -> entry.sequence() >= history.firstSequenceOfTurn())
            .anyMatch(entry ->
                entry.message() instanceof Message.ToolOutput output
                    && BACKGROUND.matcher(output.call().arguments()).find());
    if (startedAny && !history.transcript().isAnswered()) {
      journal.append(
          new Event.AgentTold(
              "Reeve was interrupted, which ended your background processes. Start again those that you still need."));
    }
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
