package dev.reeve.agent.tool;

import dev.reeve.base.failure.Failure;
import dev.reeve.govern.gate.Caller;
import dev.reeve.govern.gate.Gate;
import dev.reeve.govern.gate.Permit;
import dev.reeve.govern.gate.Ruling;
import dev.reeve.govern.gate.Suspension;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Transcript;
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

  /** What the gate made of a call. */
  public sealed interface Admission {
    /** It is journaled as started, and is to be executed or finished. */
    record Begun(String call, Permit permit, Tool.Invocation invocation) implements Admission {}

    /** A person must answer first. */
    record Parked(Ruling.Parked on) implements Admission {}

    /** It has its result without running. */
    record Closed() implements Admission {}
  }

  /** Afterwards the call has a result in the journal, unless it must wait for a person. */
  public Optional<Ruling.Parked> run(
      Caller caller, Toolbox toolbox, ToolContext context, Transcript.OpenCall open)
      throws InterruptedException {
    return switch (admit(caller, toolbox, context, open)) {
      case Admission.Begun begun -> execute(caller, context, begun);
      case Admission.Parked parked -> Optional.of(parked.on());
      case Admission.Closed _ -> Optional.empty();
    };
  }

  /** The first half of {@link #run}, for a call that a vendor's CLI may run itself. */
  public Admission admit(
      Caller caller, Toolbox toolbox, ToolContext context, Transcript.OpenCall open)
      throws InterruptedException {
    Tool.Invocation invocation;
    try {
      invocation = toolbox.describe(open.call(), context);
    } catch (Failure unusable) {
      reject(caller, open.id(), unusable.getMessage());
      return new Admission.Closed();
    }
    return admit(caller, context, open.id(), invocation);
  }

  /** The same for a call that is already described. */
  public Admission admit(
      Caller caller, ToolContext context, String call, Tool.Invocation invocation)
      throws InterruptedException {
    // One call at a time, so that a crash leaves the calls after it known not to have run.
    Ruling ruling =
        gate.authorise(caller, List.of(new Gate.Request(call, invocation.action()))).getFirst();
    if (!(ruling instanceof Ruling.Permitted permitted)) {
      return ruling instanceof Ruling.Parked parked
          ? new Admission.Parked(parked)
          : new Admission.Closed();
    }
    var begun = new Admission.Begun(call, permitted.permit(), invocation);
    try {
      changedFiles.before(invocation.action(), caller.journal(), context.workplace());
    } catch (Failure unprotected) {
      withdraw(caller, begun, unprotected.getMessage());
      return new Admission.Closed();
    }
    caller.journal().checkClaim();
    return begun;
  }

  /** Runs the call with Reeve's own tool, which may have a question for a person. */
  public Optional<Ruling.Parked> execute(Caller caller, ToolContext context, Admission.Begun begun)
      throws InterruptedException {
    try {
      finish(caller, context, begun, begun.invocation().execute(begun.permit()));
      return Optional.empty();
    } catch (Suspension suspension) {
      return Optional.of(suspension.on());
    }
  }

  /** Records the result, whoever ran the call. */
  public void finish(Caller caller, ToolContext context, Admission.Begun begun, ActionResult raw)
      throws InterruptedException {
    record(caller, context, begun.call(), raw);
  }

  /** The same for a call that had no effect outside its harness, and so needed no permit. */
  public void record(Caller caller, ToolContext context, String call, ActionResult raw)
      throws InterruptedException {
    var result = raw.withOutput(redaction.apply(raw.output()));
    gate.settle(caller, longOutputs.shorten(call, result, caller.journal(), context.workplace()));
  }

  /** A recorded result with its pictures, which the journal only names. */
  public ActionResult whole(CallState.Finished finished) {
    return longOutputs.whole(finished);
  }

  /** Closes a call that was permitted, and that will not run after all. */
  public void withdraw(Caller caller, Admission.Begun begun, String reason) {
    gate.settle(
        caller,
        Event.ActionFinished.of(begun.call(), ActionResult.error("Error, and not run: " + reason)));
  }

  /** Closes a call that cannot be put to the gate. */
  public void reject(Caller caller, String call, String reason) {
    gate.reject(caller, call, redaction.apply(reason));
  }
}
