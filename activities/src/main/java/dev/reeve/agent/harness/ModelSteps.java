package dev.reeve.agent.harness;

import dev.reeve.agent.context.Compaction;
import dev.reeve.agent.context.SystemPrompt;
import dev.reeve.record.journal.Transcript;
import dev.reeve.resource.model.Model;
import dev.reeve.resource.model.ModelFailure;
import dev.reeve.resource.model.ModelRequest;
import dev.reeve.resource.model.ToolSpec;
import java.util.List;

/** Gets the model's next answer, keeping the conversation within its window. */
public final class ModelSteps {
  private static final int OVERFLOW_RETRIES = 3;

  private final Turn turn;
  private final Model model;

  private final String usualSystem;

  private final Compaction compaction;

  public ModelSteps(Turn turn, Model model) {
    this.turn = turn;
    this.model = model;

    usualSystem = SystemPrompt.of(turn.role(), turn.workplace(), turn::notice);

    compaction = new Compaction(turn.journal(), turn.modelCalls(), model);
  }

  public String usualSystem() {
    return usualSystem;
  }

  public void answer(String system, List<ToolSpec> tools)
      throws ModelFailure, InterruptedException {
    long prefixCharacters =
        system.length()
            + tools.stream()
                .mapToLong(tool -> tool.description().length() + tool.schemaText().length())
                .sum();
    Transcript transcript = turn.journal().history().transcript();
    long room = model.inputTokenLimit() - Transcript.tokensIn(prefixCharacters);
    if (transcript.estimateTokens(prefixCharacters) > model.inputTokenLimit() * 0.85) {
      var _ = compaction.shrink(room);
    }
    for (int overflows = 0; ; overflows++) {
      try {
        turn.modelCalls().answer(model, new ModelRequest(system, transcript.messages(), tools));
        return;
      } catch (ModelFailure failure) {
        // The provider has just shown that its window is smaller than this conversation.
        room = Math.min(room, transcript.estimateTokens(0)) / (overflows + 1);
        if (failure.kind() != ModelFailure.Kind.CONTEXT_OVERFLOW
            || overflows == OVERFLOW_RETRIES
            || !compaction.shrink(room)) {
          throw failure;
        }
      }
    }
  }
}
