package dev.reeve.agent.tool;

import dev.reeve.base.failure.Failure;
import dev.reeve.govern.gate.Caller;
import dev.reeve.govern.gate.Gate;
import dev.reeve.govern.gate.Ruling;
import dev.reeve.govern.gate.Suspension;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.Transcript;
import dev.reeve.resource.project.Workplace;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Takes a model's tool call through the gate, runs it if it may run, and records its result. */
public final class ToolCalls {
  private final Gate gate;
  private final LongOutputs longOutputs;
  private final ChangedFiles changedFiles;
  private final UnaryOperator<String> redaction;

  public ToolCalls(
      Gate gate,
      LongOutputs longOutputs,
      ChangedFiles changedFiles,
      UnaryOperator<String> redaction) {
    this.redaction = redaction;
    this.gate = gate;
    this.longOutputs = longOutputs;
    this.changedFiles = changedFiles;
  }

  /** A question that a finished process left open. The turn parks on it before its next step. */
  public Optional<Ruling.Parked> openQuestion(Caller caller) {
    return gate.openQuestion(caller);
  }

  /** Afterwards the call has a result in the journal, unless it must wait for a person. */
  public Optional<Ruling.Parked> run(
      Caller caller, Toolbox toolbox, ToolContext context, Transcript.OpenCall open)
      throws InterruptedException {
    Workplace workplace = context.workplace();
    Tool.Invocation invocation;
    try {
      invocation = toolbox.describe(open.call(), context);
    } catch (Failure unusable) {
      gate.reject(caller, open.id(), unusable.getMessage());
      return Optional.empty();
    }
    // One call at a time, so that a crash leaves the calls after it known not to have run.
    Ruling ruling =
        gate.authorise(caller, List.of(new Gate.Request(open.id(), invocation.action())))
            .getFirst();
    if (ruling instanceof Ruling.Permitted permitted) {
      JournalWriter journal = caller.journal();
      try {
        changedFiles.before(invocation.action(), journal, workplace);
      } catch (Failure unprotected) {
        gate.settle(
            caller,
            Event.ActionFinished.of(
                open.id(), ActionResult.error("Error, and not run: " + unprotected.getMessage())));
        return Optional.empty();
      }
      journal.checkClaim();
      ActionResult raw;
      try {
        raw = invocation.execute(permitted.permit());
      } catch (Suspension suspension) {
        return Optional.of(suspension.on());
      }
      var result = new ActionResult(raw.status(), redaction.apply(raw.output()));
      gate.settle(caller, longOutputs.shorten(open.id(), result, journal, workplace));
    }
    return ruling instanceof Ruling.Parked parked ? Optional.of(parked) : Optional.empty();
  }
}
