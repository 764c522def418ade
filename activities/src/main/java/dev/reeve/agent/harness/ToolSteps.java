package dev.reeve.agent.harness;

import dev.reeve.agent.tool.ToolCalls;
import dev.reeve.agent.tool.Toolbox;
import dev.reeve.agent.tool.Toolboxes;
import dev.reeve.govern.gate.Ruling;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.Transcript;
import dev.reeve.resource.model.ToolSpec;
import java.util.List;
import java.util.Optional;

/** Runs a turn's calls with Reeve's own tools, keeping up with the servers that have them. */
public final class ToolSteps {
  private final Turn turn;
  private final Toolboxes toolboxes;
  private final ToolCalls toolCalls;
  private Toolbox toolbox;

  public ToolSteps(Turn turn, Toolboxes toolboxes, ToolCalls toolCalls)
      throws InterruptedException {
    this.turn = turn;
    this.toolboxes = toolboxes;
    this.toolCalls = toolCalls;
    toolbox = toolboxes.open(turn.tools(), turn::notice);
  }

  public List<ToolSpec> offered() throws InterruptedException {
    toolbox = toolboxes.refresh(toolbox, turn.tools());
    return toolbox.offered();
  }

  /** Empty if the call has its result, and the turn may go on. */
  public Optional<Ruling.Parked> run(Transcript.OpenCall call) throws InterruptedException {
    turn.steering().checkpoint();
    CallState state = turn.journal().history().call(call.id());
    toolbox = toolboxes.awaitServerOf(call.call(), state, toolbox, turn.tools());
    return toolCalls
        .run(turn.caller(), toolbox, turn.tools(), call)
        .or(() -> toolCalls.openQuestion(turn.caller()));
  }
}
