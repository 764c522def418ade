package dev.reeve.agent.harness;

import dev.reeve.agent.tool.ToolCalls;
import dev.reeve.agent.tool.Toolboxes;
import dev.reeve.govern.gate.Ruling;
import dev.reeve.record.journal.History;
import dev.reeve.record.journal.Transcript;
import dev.reeve.resource.model.ModelFailure;
import dev.reeve.resource.model.Models;
import java.util.Optional;

/**
 * Reeve's own agent loop: run the open calls, hear the user, ask the model, until it has answered.
 */
public final class NativeHarness implements Harness {

  private final Models models;
  private final Toolboxes toolboxes;
  private final ToolCalls toolCalls;

  public NativeHarness(Models models, Toolboxes toolboxes, ToolCalls toolCalls) {
    this.models = models;
    this.toolboxes = toolboxes;
    this.toolCalls = toolCalls;
  }

  @Override
  public Outcome run(Turn turn) throws InterruptedException {
    History history = turn.journal().history();
    var tools = new ToolSteps(turn, toolboxes, toolCalls);
    var model = new ModelSteps(turn, models.open(turn.runtime()));
    try {
      while (true) {
        for (Transcript.OpenCall call : history.transcript().openCalls()) {
          Optional<Ruling.Parked> parked = tools.run(call);
          if (parked.isPresent()) {
            return new Outcome.Parked(parked.get());
          }
        }
        turn.steering().takeMessages();
        if (history.transcript().isAnswered()) {
          return Outcome.of(history);
        }
        turn.steering().checkpoint();
        model.answer(model.usualSystem(), tools.offered());
      }
    } catch (ModelFailure failure) {
      return Outcome.of(failure);
    }
  }
}
