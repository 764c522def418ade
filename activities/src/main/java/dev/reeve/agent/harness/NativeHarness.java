package dev.reeve.agent.harness;

import dev.reeve.agent.context.Compaction;
import dev.reeve.agent.context.SystemPrompt;
import dev.reeve.agent.tool.ToolCalls;
import dev.reeve.agent.tool.Toolbox;
import dev.reeve.agent.tool.Toolboxes;
import dev.reeve.govern.gate.Ruling;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.History;
import dev.reeve.record.journal.Transcript;
import dev.reeve.resource.model.Model;
import dev.reeve.resource.model.ModelFailure;
import dev.reeve.resource.model.ModelRequest;
import dev.reeve.resource.model.Models;
import dev.reeve.resource.model.ToolSpec;
import java.util.List;
import java.util.Optional;

/**
 * Reeve's own agent loop: run the open calls, hear the user, ask the model, until it has answered.
 */
public final class NativeHarness implements Harness {
  private static final int OVERFLOW_RETRIES = 3;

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
    Toolbox toolbox = toolboxes.open(turn.tools(), turn::notice);
    var agent = new Agent(turn, models.open(turn.runtime()), toolbox.offered());
    try {
      while (true) {
        Optional<Ruling.Parked> parked = runOpenCalls(turn, toolbox);
        if (parked.isPresent()) {
          return new Outcome.Parked(parked.get());
        }
        turn.steering().takeMessages();
        if (history.transcript().isAnswered()) {
          return ending(history);
        }
        turn.steering().checkpoint();
        agent.answer();
      }
    } catch (ModelFailure failure) {
      return ending(failure);
    }
  }

  private Optional<Ruling.Parked> runOpenCalls(Turn turn, Toolbox toolbox)
      throws InterruptedException {
    for (Transcript.OpenCall call : turn.journal().history().transcript().openCalls()) {
      turn.steering().checkpoint();
      Optional<Ruling.Parked> parked =
          toolCalls
              .run(turn.caller(), toolbox, turn.tools(), call)
              .or(() -> toolCalls.openQuestion(turn.caller()));
      if (parked.isPresent()) {
        return parked;
      }
    }
    return Optional.empty();
  }

  private static Outcome ending(History history) {
    Event.ModelAnswered answer = history.lastAnswer().orElseThrow();
    if (answer.text().isBlank() && (answer.truncated() || history.usage().calls() == 1)) {
      return new Outcome.Failed(
          "empty_answer",
          answer.truncated()
              ? "The model reached its output limit before it wrote an answer."
              : "The model's answer was empty.");
    }
    return new Outcome.Completed(
        answer.truncated()
            ? answer.text() + "\n\n[Cut off at the model's output limit.]"
            : answer.text());
  }

  private static Outcome ending(ModelFailure failure) {
    return switch (failure.kind()) {
      case REJECTED -> new Outcome.Failed("provider_rejected", failure.getMessage());
      case CONTEXT_OVERFLOW -> new Outcome.Failed("context_overflow", failure.getMessage());
      case TRANSIENT ->
          failure
              .retryAfter()
              .<Outcome>map(wait -> new Outcome.Limited(failure.getMessage(), wait))
              .orElse(new Outcome.Failed("provider_unavailable", failure.getMessage()));
    };
  }

  /** Gets the model's next answer, keeping the conversation within its window. */
  private static final class Agent {
    private final Turn turn;
    private final Model model;
    private final List<ToolSpec> tools;
    private final String system;
    private final long prefixCharacters;
    private final Compaction compaction;

    Agent(Turn turn, Model model, List<ToolSpec> tools) {
      this.turn = turn;
      this.model = model;
      this.tools = tools;
      system = SystemPrompt.of(turn.role(), turn.workplace(), turn::notice);
      prefixCharacters =
          system.length()
              + tools.stream()
                  .mapToLong(tool -> tool.description().length() + tool.schemaText().length())
                  .sum();
      compaction = new Compaction(turn.journal(), turn.modelCalls(), model);
    }

    void answer() throws ModelFailure, InterruptedException {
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
}
