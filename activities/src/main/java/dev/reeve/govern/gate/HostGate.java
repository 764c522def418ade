package dev.reeve.govern.gate;

import static java.util.stream.Collectors.joining;

import dev.reeve.govern.policy.Policy;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.Reach;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.action.Verdict.Source;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.approval.Cards;
import dev.reeve.record.approval.Grants;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Judges where running processes may connect. A host that needs a person is one question a turn.
 */
public final class HostGate {
  private static final int MOST_OPEN_QUESTIONS = 5;

  private final Policy policy;
  private final Grants grants;
  private final Cards cards;
  private final Questions questions;

  public HostGate(Policy policy, Grants grants, Cards cards, Questions questions) {
    this.policy = policy;
    this.grants = grants;
    this.cards = cards;
    this.questions = questions;
  }

  /**
   * The one card for a project's registries, if a command is about to need it and it was never
   * answered.
   */
  Optional<Ruling.Parked> beforeCommand(Caller caller) throws InterruptedException {
    boolean asks =
        caller.project() != null && caller.subject().role().network() instanceof Reach.Asking;
    return asks && caller.registries().get().needed()
        ? registriesQuestion(caller, "")
        : Optional.empty();
  }

  /** The background, if there is any, goes on the card before the reason. */
  Verdict judge(Caller caller, Action.Connection connection, String background)
      throws InterruptedException {
    Verdict verdict = policy.judge(caller.subject(), connection);
    if (verdict.effect() != Verdict.Effect.ASK) {
      return verdict;
    }
    Optional<String> grant =
        grants.findHost(connection.destination(), caller.journal().owner(), caller.project());
    if (grant.isPresent()) {
      return Gate.granted(grant.get());
    }
    Ruling.Parked question =
        (verdict.source() == Source.PROFILE && caller.project() != null
                ? registriesQuestion(caller, Questions.ASIDE)
                : Optional.<Ruling.Parked>empty())
            .filter(registries -> registries.card().hosts().contains(connection.destination()))
            .orElseGet(() ->
                hostQuestion(
                    caller,
                    connection,
                    Verdict.ask(verdict.source(), background + verdict.reason())));
    if (!questions.raiseAside(caller, question, MOST_OPEN_QUESTIONS)) {
      return Verdict.deny(
          Source.APPROVAL, MOST_OPEN_QUESTIONS + " other hosts already wait for a person.");
    }
    return questions
        .awaitAside(caller.journal(), question.call())
        .map(answer ->
            new Verdict(
                isApproved(answer) ? Verdict.Effect.ALLOW : Verdict.Effect.DENY,
                Source.APPROVAL,
                Questions.outcome(answer)))
        .orElse(
            Verdict.deny(
                Source.APPROVAL,
                "A person has been asked about this host. You will be told their answer after this command."));
  }

  private Optional<Ruling.Parked> registriesQuestion(Caller caller, String mark)
      throws InterruptedException {
    String call = "registries of turn " + caller.journal().turn();
    if (isAnswered(caller, call)
        || isAnswered(caller, Questions.ASIDE + call)
        || !(caller.subject().role().network() instanceof Reach.Asking)) {
      return Optional.empty();
    }
    List<String> hosts = new ArrayList<>();
    for (Registries.Endpoint endpoint : caller.registries().get().endpoints()) {
      var connection = new Action.Connection("shell", endpoint.host(), endpoint.port(), List.of());
      Verdict verdict = policy.judge(caller.subject(), connection);
      if (verdict.effect() == Verdict.Effect.ASK
          && verdict.source() == Source.PROFILE
          && grants
              .findHost(connection.destination(), caller.journal().owner(), caller.project())
              .isEmpty()) {
        hosts.add(connection.destination());
      }
    }
    var verdict =
        Verdict.ask(
            Source.PROFILE,
            "The project's package managers are configured to fetch from these hosts.");
    var request =
        new ApprovalRequest(
            ApprovalRequest.Kind.REGISTRIES,
            hosts.stream()
                .sorted()
                .distinct()
                .collect(
                    joining(
                        "\n",
                        "Let every session of the project "
                            + caller.project()
                            + " connect to its registries:\n",
                        "")),
            null,
            List.of("network_egress"),
            hosts,
            verdict.reason());
    return hosts.isEmpty() || cards.wasAnswered(request)
        ? Optional.empty()
        : Optional.of(
            Questions.question(
                mark + call, request, "connect to the project's registries", verdict));
  }

  private static Ruling.Parked hostQuestion(
      Caller caller, Action.Connection connection, Verdict verdict) {
    String asker =
        caller.project() == null ? caller.journal().owner() : "the project " + caller.project();
    var request =
        new ApprovalRequest(
            ApprovalRequest.Kind.HOST,
            connection.subject() + ", for " + asker,
            null,
            Gate.capabilities(connection),
            List.of(connection.destination()),
            verdict.reason());
    return Questions.question(
        Questions.ASIDE + connection.destination() + " in turn " + caller.journal().turn(),
        request,
        connection.summary(),
        verdict);
  }

  private static boolean isAnswered(Caller caller, String call) {
    return caller.journal().history().call(call) instanceof CallState.Answered;
  }

  private static boolean isApproved(Event.ApprovalSettled answer) {
    return answer.status() == Event.ApprovalSettled.Status.APPROVED;
  }
}
