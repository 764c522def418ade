package dev.reeve.govern.gate;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.db.Words;
import dev.reeve.govern.policy.Policy;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.action.Verdict.Source;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.approval.Grants;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The one way to an effect: policy, then the journal, and only then a permit. */
public final class Gate {
  /**
   * One action that a caller wants.
   *
   * @param call its id in the caller's journal, which is the same on every retry
   */
  public record Request(String call, Action action) {}

  private static final ActionResult CUT_OFF =
      ActionResult.unknown("Reeve was interrupted while this call ran.");
  private static final String REPEAT = "Repeat a call whose outcome is unknown. ";

  private final Policy policy;
  private final Grants grants;
  private final Questions questions;
  private final HostGate hosts;

  public Gate(Policy policy, Grants grants, Questions questions, HostGate hosts) {
    this.questions = questions;
    this.hosts = hosts;
    this.policy = policy;
    this.grants = grants;
  }

  /**
   * Rules on each request in order, and returns once every permit is durable. The requests after a
   * parked one are parked behind it, unjudged.
   */
  public List<Ruling> authorise(Caller caller, List<Request> requests) throws InterruptedException {
    List<Ruling> rulings = new ArrayList<>();
    for (Request request : requests) {
      boolean behindParked = !rulings.isEmpty() && rulings.getLast() instanceof Ruling.Parked;
      rulings.add(behindParked ? rulings.getLast() : rule(caller, request));
    }
    if (rulings.stream().anyMatch(Ruling.Permitted.class::isInstance)) {
      caller.journal().commit();
    }
    return rulings;
  }

  /**
   * The question of a process that has ended, if the caller must park on one before its next step.
   */
  public Optional<Ruling.Parked> openQuestion(Caller caller) {
    return questions.collect(caller.journal());
  }

  /** Records the result of a permitted call. */
  public void settle(Caller caller, Event.ActionFinished result) {
    caller.journal().append(result);
  }

  /**
   * Closes a call that cannot be put as an action. One that was started earlier may still have run.
   */
  public void reject(Caller caller, String call, String error) {
    boolean started =
        caller.journal().history().call(call) instanceof CallState.Started state
            && !state.suspended();
    settle(
        caller,
        Event.ActionFinished.of(
            call, started ? CUT_OFF : ActionResult.error("Error, and not run: " + error)));
  }

  private Ruling rule(Caller caller, Request request) throws InterruptedException {
    String digest = Digests.of(request.action().subject());
    return switch (caller.journal().history().call(request.call())) {
      case CallState.Finished finished -> new Ruling.Recorded(finished.result());
      case CallState.Started started -> recover(caller, request, digest, started);
      case CallState.Answered answered ->
          apply(caller, request, digest, afterAnswer(caller, request.action(), digest, answered));
      case CallState.Asked asked -> questions.again(caller.journal(), asked.question());
      case CallState.New _ -> {
        Verdict verdict = judge(caller, request.action(), digest);
        Optional<Ruling.Parked> registries =
            request.action() instanceof Action.Command && verdict.effect() != Verdict.Effect.DENY
                ? hosts.beforeCommand(caller)
                : Optional.empty();
        Ruling ruling =
            registries.isPresent() ? registries.get() : apply(caller, request, digest, verdict);
        yield ruling instanceof Ruling.Parked question
                && isAnsweredPromptly(caller, request.action(), question)
            ? rule(caller, request)
            : ruling;
      }
    };
  }

  /** A park would end the process that the input is for. */
  private boolean isAnsweredPromptly(Caller caller, Action action, Ruling.Parked question)
      throws InterruptedException {
    return action instanceof Action.ProcessInput
        && questions.raiseAside(caller, question, Integer.MAX_VALUE)
        && questions.awaitAside(caller.journal(), question.call()).isPresent();
  }

  private Verdict judge(Caller caller, Action action, String digest) throws InterruptedException {
    if (isDoubtfulRepeat(caller, action, digest)) {
      return policy
          .refusal(caller.subject(), action)
          .orElse(
              Verdict.ask(
                  Source.RECOVERY,
                  "This call was cut off earlier in the turn, and may already have taken effect."));
    }
    Verdict verdict = policy.judge(caller.subject(), action);
    if (verdict.effect() != Verdict.Effect.ASK) {
      return verdict;
    }
    String owner = caller.journal().owner();
    if (action instanceof Action.Command command) {
      List<String> prefixes = grants.commandPrefixes(owner, caller.project());
      if (!prefixes.isEmpty() && policy.isCovered(caller.subject(), command, prefixes)) {
        return Verdict.allow(Source.GRANT, "A standing grant covers commands that start so.");
      }
    }
    return grants
        .find(approvalRequest(action, "", verdict), owner, caller.project())
        .map(Gate::granted)
        .orElse(verdict);
  }

  static Verdict granted(String grant) {
    return Verdict.allow(Source.GRANT, "The standing grant " + grant + " covers it.");
  }

  static List<String> capabilities(Action action) {
    return action.capabilities().stream().map(Words::of).toList();
  }

  private Verdict afterAnswer(
      Caller caller, Action action, String digest, CallState.Answered answered) {
    Event.ApprovalSettled answer = answered.answer();
    String outcome = Questions.outcome(answer);
    if (!answered.isApproved()) {
      return Verdict.deny(Source.APPROVAL, outcome);
    }
    if (!digest.equals(answered.digest())) {
      return Verdict.deny(
          Source.APPROVAL, outcome + " But the action has changed since it was shown. Ask again.");
    }
    return policy.refusal(caller.subject(), action).orElse(Verdict.allow(Source.APPROVAL, outcome));
  }

  private Ruling recover(Caller caller, Request request, String digest, CallState.Started started) {
    if (started.suspended()) {
      Verdict verdict =
          digest.equals(started.digest())
              ? policy
                  .refusal(caller.subject(), request.action())
                  .orElse(Verdict.allow(Source.RECOVERY, "It waited for a person, and goes on."))
              : Verdict.deny(Source.RECOVERY, "The action changed while it waited. Ask again.");
      return apply(caller, request, digest, verdict);
    }
    if (request.action().idempotent() && digest.equals(started.digest())) {
      return apply(
          caller,
          request,
          digest,
          Verdict.allow(Source.RECOVERY, "It was cut off, and is safe to repeat."));
    }
    settle(caller, Event.ActionFinished.of(request.call(), CUT_OFF));
    return new Ruling.Recorded(CUT_OFF);
  }

  private Ruling apply(Caller caller, Request request, String digest, Verdict verdict) {
    Action action = request.action();
    return switch (verdict.effect()) {
      case ALLOW -> {
        caller
            .journal()
            .append(
                new Event.ActionStarted(
                    request.call(), action.tool(), action.summary(), digest, verdict));
        yield new Ruling.Permitted(new IssuedPermit(hosts, caller, request));
      }
      case DENY -> {
        caller
            .journal()
            .append(
                new Event.ActionDenied(request.call(), action.tool(), action.summary(), verdict));
        yield new Ruling.Denied(verdict);
      }
      case ASK -> {
        Optional<String> refusal = caller.subject().insteadOfAsking(verdict.reason());
        if (refusal.isPresent()) {
          yield apply(caller, request, digest, Verdict.deny(Source.ENVELOPE, refusal.get()));
        }
        String preface = isDoubtfulRepeat(caller, action, digest) ? REPEAT : "";
        yield new Ruling.Parked(
            request.call(),
            approvalRequest(action, preface, verdict),
            action.summary(),
            digest,
            verdict);
      }
    };
  }

  /**
   * A model that is told "outcome unknown" may simply try again, and only a person may agree to
   * that.
   */
  private static boolean isDoubtfulRepeat(Caller caller, Action action, String digest) {
    return !action.idempotent() && caller.journal().history().outcomeUnknown(digest);
  }

  private static ApprovalRequest approvalRequest(Action action, String preface, Verdict verdict) {
    return new ApprovalRequest(
        preface.isEmpty() ? ApprovalRequest.Kind.ACTION : ApprovalRequest.Kind.REPEAT,
        preface + action.subject(),
        null,
        capabilities(action),
        List.of(),
        verdict.reason());
  }
}
