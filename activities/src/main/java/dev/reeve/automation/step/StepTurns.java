package dev.reeve.automation.step;

import dev.reeve.agent.harness.Harness;
import dev.reeve.agent.harness.Harness.Outcome;
import dev.reeve.agent.harness.ToolSteps;
import dev.reeve.agent.harness.Turn;
import dev.reeve.agent.tool.ToolCalls;
import dev.reeve.agent.tool.Toolboxes;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.schema.OutputSchema;
import dev.reeve.govern.gate.Ruling;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.History;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.ToolCall;
import dev.reeve.record.journal.Transcript;
import dev.reeve.record.session.Children;
import dev.reeve.record.session.SessionId;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Runs the turn of a step: an agent's on its harness, and a command or a tool call with no model.
 * Other turns pass through.
 */
public final class StepTurns implements Harness {
  private static final Pattern KILLED =
      Pattern.compile("\\[Timed out after \\d+ s, and was killed\\.]$");

  private final Harness harness;
  private final StepSessions sessions;
  private final StepFiles files;
  private final Toolboxes toolboxes;
  private final ToolCalls toolCalls;

  public StepTurns(
      Harness harness,
      StepSessions sessions,
      StepFiles files,
      Toolboxes toolboxes,
      ToolCalls toolCalls) {
    this.harness = harness;
    this.sessions = sessions;
    this.files = files;
    this.toolboxes = toolboxes;
    this.toolCalls = toolCalls;
  }

  @Override
  public Outcome run(Turn turn) throws InterruptedException {
    if (turn.style().runPlace() == null
        || !turn.style().runPlace().isOfScenario()
        || turn.style().root() != null
        || turn.journal().turn() != Children.TASK_TURN) {
      return turn.runtime().toString().equals(RuntimeChain.NO_MODEL)
          ? new Outcome.Failed(
              "no_model", "This session has no model. Name a runtime with the message.")
          : harness.run(turn);
    }
    Optional<Assignment> assignment =
        sessions
            .find(SessionId.ofOwner(turn.journal().owner()).orElseThrow().value())
            .filter(Assignment::isWanted);
    if (assignment.isEmpty()) {
      return new Outcome.Stopped();
    }
    Step step = assignment.get().step();
    History history = turn.journal().history();
    boolean isAgent = step.work().kind() == Work.Kind.PROMPT;
    if (history.transcript().messages().stream().noneMatch(Message.Assistant.class::isInstance)
        && history.told().stream().noneMatch(StepFiles::isBriefing)) {
      String briefing = files.prepare(turn.workplace(), step, sessions.feeding(assignment.get()));
      if (isAgent && !briefing.isEmpty()) {
        turn.journal().append(new Event.AgentTold(briefing));
      }
    }
    while (true) {
      Outcome outcome = isAgent ? harness.run(turn) : call(turn, assignment.get().call());
      if (step.outputs().isEmpty() || !(outcome instanceof Outcome.Completed answer)) {
        return outcome;
      }
      boolean mayRepair = isAgent && history.told().stream().noneMatch(StepFiles::asksForRepair);
      switch (files.judge(turn.workplace(), step, mayRepair)) {
        case OutputSchema.Verdict.Valid valid -> {
          return new Outcome.Completed(answer.text(), valid.value());
        }
        case OutputSchema.Verdict.Invalid invalid -> {
          return new Outcome.Failed("invalid_output", invalid.explanation());
        }
        case OutputSchema.Verdict.Repair repair ->
            turn.journal().append(new Event.AgentTold(repair.request()));
      }
    }
  }

  private Outcome call(Turn turn, ToolCall call) throws InterruptedException {
    History history = turn.journal().history();
    if (callId(history).isEmpty()) {
      turn.journal()
          .append(new Event.RunnerAsked("step", Digests.of(call.arguments()), call, null));
    }
    for (Transcript.OpenCall open : history.transcript().openCalls()) {
      Optional<Ruling.Parked> parked = new ToolSteps(turn, toolboxes, toolCalls).run(open);
      if (parked.isPresent()) {
        return new Outcome.Parked(parked.get());
      }
    }
    turn.steering().takeMessages();
    ActionResult result =
        ((CallState.Finished) history.call(callId(history).orElseThrow())).result();
    String output = result.output().stripTrailing();
    return switch (result.status()) {
      case OK -> new Outcome.Completed(output.equals("[No output]") ? "" : output);
      case UNKNOWN -> new Outcome.Failed(Ending.UNKNOWN, output);
      case ERROR ->
          new Outcome.Failed(
              ActionResult.isDenial(output)
                  ? "denied"
                  : KILLED.matcher(output).find() ? Ending.UNKNOWN : "call_failed",
              output);
    };
  }

  private static Optional<String> callId(History history) {
    return history.transcript().entries().stream()
        .filter(entry -> entry.message() instanceof Message.Assistant)
        .map(entry -> entry.sequence() + ".0")
        .findFirst();
  }
}
