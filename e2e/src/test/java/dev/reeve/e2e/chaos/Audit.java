package dev.reeve.e2e.chaos;

import static dev.reeve.e2e.chaos.Violations.Kind.ASKED_TWICE;
import static dev.reeve.e2e.chaos.Violations.Kind.DECISION_LOST;
import static dev.reeve.e2e.chaos.Violations.Kind.EFFECT_DOUBLED;
import static dev.reeve.e2e.chaos.Violations.Kind.EFFECT_LOST;
import static dev.reeve.e2e.chaos.Violations.Kind.EFFECT_UNAPPROVED;
import static dev.reeve.e2e.chaos.Violations.Kind.EFFECT_UNRECORDED;
import static dev.reeve.e2e.chaos.Violations.Kind.JOURNAL_BROKEN;
import static dev.reeve.e2e.chaos.Violations.Kind.MESSAGE_DOUBLED;
import static dev.reeve.e2e.chaos.Violations.Kind.MESSAGE_LOST;
import static dev.reeve.e2e.chaos.Violations.Kind.STOP_LOST;
import static dev.reeve.e2e.chaos.Violations.Kind.STUCK;
import static dev.reeve.e2e.chaos.Violations.Kind.WRONG_ENDING;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.reeve.e2e.base.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Compares three accounts of a run that has come to rest: what Reeve acknowledged, what its API now
 * says, and what the tools counted. No check depends on when anything happened.
 */
final class Audit {
  /** How a pipeline may fail through a person's no, or a call that a fault cut off. */
  private static final Set<String> FAIR_FAILURES =
      Set.of("denied", "repeat_refused", "outcome_unknown");

  private final Client client;
  private final Expected expected;
  private final Violations violations;
  private final Function<Effect, Integer> counts;
  private final Map<String, List<Expected.Message>> messages;
  private final Map<String, Map<String, String>> decisionsByOwner = new HashMap<>();
  private final Multiset<Effect> started = HashMultiset.create();
  private final Multiset<Effect> succeeded = HashMultiset.create();
  private final Map<String, Integer> totals = new TreeMap<>();

  Audit(Stage stage) {
    client = stage.client();
    expected = stage.expected();
    violations = stage.violations();
    counts = stage.agent().counts();
    messages =
        expected.messages.stream()
            .collect(Collectors.groupingBy(message -> message.turn().session()));
  }

  /** The one check that holds at every moment, and not only at rest. */
  static void checkNothingDoubled(Stage stage) {
    Function<Effect, Integer> counts = stage.agent().counts();
    for (Effect effect : stage.expected().effects) {
      stage
          .violations()
          .unless(effect.isShared() || counts.apply(effect) <= 1, EFFECT_DOUBLED, "%s", effect);
    }
  }

  /** Returns how much of each thing the run held. */
  Map<String, Integer> run() {
    checkCards();
    for (Json session : client.list("/sessions?limit=500")) {
      String id = session.text("id");
      violations.unless(session.text("status").equals("idle"), STUCK, "%s", session);
      var journal = new SessionRecord(id, client.list("/sessions/" + id + "/journal?limit=500"));
      checkTurns(journal, session.number("turn"));
      checkCalls(journal);
      checkDecisions(journal);
      checkStops(journal);
      if (messages.containsKey(id)) {
        checkMessages(journal, messages.remove(id));
      }
    }
    violations.unless(messages.isEmpty(), MESSAGE_LOST, "Their sessions are gone: %s", messages);
    expected.effects.forEach(this::checkEffect);
    checkPipelines();
    return totals;
  }

  private void checkCards() {
    Map<String, String> statuses = new HashMap<>();
    Set<String> subjects = new HashSet<>();
    for (Json card : client.list("/approvals?limit=500")) {
      statuses.put(card.text("id"), card.text("status"));
      count("cards " + card.text("status"));
      violations.unless(!card.text("status").equals("pending"), STUCK, "%s", card);
      boolean shared = Effect.in(card.text("subject")).stream().anyMatch(Effect::isShared);
      violations.unless(shared || subjects.add(card.text("subject")), ASKED_TWICE, "%s", card);
    }
    for (Expected.Decision decision : expected.decisions) {
      violations.unless(
          decision.status().equals(statuses.get(decision.card())), DECISION_LOST, "%s", decision);
      for (Expected.Waiter waiter : decision.waiters()) {
        decisionsByOwner
            .computeIfAbsent(waiter.owner(), _ -> new HashMap<>())
            .put(waiter.call(), decision.status());
      }
    }
  }

  /** The sequence has no gap, and each turn ends once, before the next has any event. */
  private void checkTurns(SessionRecord journal, long turns) {
    long sequence = 0;
    long turn = 1;
    for (Json event : journal.events()) {
      violations.unless(
          event.number("sequence") == ++sequence && event.number("turn") == turn,
          JOURNAL_BROKEN,
          "%s",
          event);
      if (event.text("type").equals("turn.ended")) {
        turn++;
        count("turns " + event.text("data/status"));
        violations.unless(
            !event.has("data/errorCode") || FAIR_FAILURES.contains(event.text("data/errorCode")),
            WRONG_ENDING,
            "%s",
            event);
      }
    }
    violations.unless(
        turn == turns + 1,
        JOURNAL_BROKEN,
        "%s ended %d of %d turns",
        journal.id(),
        turn - 1,
        turns);
  }

  /** Each call that started has one result. The tools never fail, so only a stop makes an error. */
  private void checkCalls(SessionRecord journal) {
    for (Json result : journal.ofType("action.finished")) {
      violations.unless(
          !result.text("data/status").equals("error") || journal.wasStopped(result),
          EFFECT_LOST,
          "%s",
          result);
    }
    for (Json start : journal.ofType("action.started")) {
      List<Json> results = journal.ofCall("action.finished", start.text("data/call"));
      violations.unless(
          results.size() == 1, JOURNAL_BROKEN, "%s has the results %s", start, results);
      List<Effect> effects = Effect.in(start.text("data/summary"));
      started.addAll(effects);
      for (Json result : results) {
        count("calls " + result.text("data/status"));
        if (result.text("data/status").equals("ok")) {
          succeeded.addAll(effects);
        }
      }
    }
  }

  /** A denied call never starts, and an approved one does unless its turn is stopped. */
  private void checkDecisions(SessionRecord journal) {
    Map<String, String> decisions =
        decisionsByOwner.getOrDefault("session/" + journal.id(), Map.of());
    for (Json question : journal.ofType("approval.requested")) {
      String call = question.text("data/call");
      boolean approved = "approved".equals(decisions.get(call));
      if (journal.ofCall("action.started", call).isEmpty()) {
        violations.unless(
            journal.wasStopped(question) || "denied".equals(decisions.get(call)),
            DECISION_LOST,
            "%s",
            question);
      } else {
        violations.unless(approved, EFFECT_UNAPPROVED, "%s", question);
      }
    }
  }

  /** After a stop is acknowledged, its turn starts nothing and does not complete. */
  private void checkStops(SessionRecord journal) {
    for (Json event : journal.events()) {
      Long stoppedAt =
          expected.stoppedTurns.get(new Expected.Turn(journal.id(), event.number("turn")));
      if (stoppedAt != null && event.number("sequence") > stoppedAt) {
        boolean goesOn =
            switch (event.text("type")) {
              case "action.started" -> true;
              case "turn.ended" -> !event.text("data/status").equals("stopped");
              default -> false;
            };
        violations.unless(!goesOn, STOP_LOST, "%s", event);
      }
    }
  }

  /** Each is in the turn that was promised, once and in order, and a completed turn acted on it. */
  private void checkMessages(SessionRecord journal, List<Expected.Message> sent) {
    List<String> promised =
        sent.stream()
            .map(message -> message.turn().number() + " " + message.id() + " " + message.text())
            .toList();
    List<String> received =
        journal.ofType("message.received").stream()
            .map(event ->
                event.number("turn")
                    + " "
                    + event.text("data/messageId")
                    + " "
                    + event.text("data/text"))
            .toList();
    violations.unless(
        received.equals(promised),
        received.size() > promised.size() ? MESSAGE_DOUBLED : MESSAGE_LOST,
        "Acknowledged %s, but journaled %s",
        promised,
        received);
    for (Expected.Message message : sent) {
      count("messages " + message.disposition());
      long turn = message.turn().number();
      if (journal.ending(turn).equals("completed")) {
        violations.unless(
            journal.calledBy(turn).containsAll(Effect.in(message.text())),
            MESSAGE_LOST,
            "The model never acted on %s",
            message);
      } else {
        violations.unless(
            expected.stoppedTurns.containsKey(message.turn()),
            WRONG_ENDING,
            "Nobody stopped %s",
            message);
      }
    }
  }

  /** A call of unknown outcome may or may not have reached its tool. */
  private void checkEffect(Effect effect) {
    int count = counts.apply(effect);
    totals.merge("effects", count, Integer::sum);
    violations.unless(count >= succeeded.count(effect), EFFECT_LOST, "%s", effect);
    violations.unless(count <= started.count(effect), EFFECT_UNRECORDED, "%s", effect);
    violations.unless(
        !effect.needsApproval() || count <= expected.approvalsOf(effect),
        EFFECT_UNAPPROVED,
        "%s",
        effect);
  }

  private void checkPipelines() {
    for (Expected.Pipeline pipeline : expected.pipelines) {
      Json run = client.get("/runs/" + pipeline.run());
      count("pipelines " + run.text("status"));
      boolean fair =
          switch (run.text("status")) {
            case "succeeded" -> pipeline.effects().stream().allMatch(succeeded::contains);
            case "failed" -> FAIR_FAILURES.contains(run.text("errorCode"));
            default -> expected.stoppedRuns.contains(pipeline.run());
          };
      violations.unless(fair, WRONG_ENDING, "%s", run);
    }
    int runs = client.list("/runs?limit=500").size();
    violations.unless(
        runs == expected.pipelines.size(),
        MESSAGE_DOUBLED,
        "%d runs, for %d requests",
        runs,
        expected.pipelines.size());
  }

  private void count(String what) {
    totals.merge(what, 1, Integer::sum);
  }
}
