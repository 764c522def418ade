package dev.reeve.e2e.chaos;

import static dev.reeve.e2e.chaos.Violations.Kind.ASKED_TWICE;
import static dev.reeve.e2e.chaos.Violations.Kind.DECISION_LOST;
import static dev.reeve.e2e.chaos.Violations.Kind.EFFECT_UNAPPROVED;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.chaos.Expected.Waiter;
import dev.reeve.e2e.rig.Response;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.random.RandomGenerator;

/** The person who answers cards: after a while, mostly with yes, and never yes to a repeat. */
final class Approver {
  private final Stage stage;
  private final Set<String> seen = new HashSet<>();
  private final Set<Waiter> answered = ConcurrentHashMap.newKeySet();

  Approver(Stage stage) {
    this.stage = stage;
  }

  void lookForCards() {
    for (Json card : stage.client().list("/approvals?status=pending")) {
      if (seen.add(card.text("id"))) {
        stage.crew().start(() -> answer(card.text("id"), card.text("subject")));
      }
    }
  }

  private void answer(String id, String subject) throws InterruptedException {
    Effect effect = Effect.in(subject).stream().findFirst().orElse(new Effect(subject));
    RandomGenerator dice = stage.plan().dice("card " + effect);
    Thread.sleep(dice.nextInt(effect.isShared() ? 4_000 : 1_000));
    Json card = stage.client().get("/approvals/" + id);
    boolean approve = !card.text("kind").equals("repeat") && dice.nextInt(4) > 0;
    if (approve) {
      approve(effect, waiters(card));
    }
    Response response =
        stage
            .client()
            .post(
                "/approvals/" + id + "/decision",
                Map.of(
                    "decision", approve ? "approve" : "deny", "version", card.number("version")));
    if (response.status() == 409) {
      Json settled = stage.client().get("/approvals/" + id);
      stage
          .violations()
          .unless(settled.text("status").equals("withdrawn"), DECISION_LOST, "%s", settled);
      return;
    }
    List<Waiter> waiters = waiters(response.expect(200));
    stage
        .expected()
        .decisions
        .add(new Expected.Decision(id, approve ? "approved" : "denied", waiters));
    for (Waiter waiter : waiters) {
      stage.violations().unless(answered.add(waiter), ASKED_TWICE, "%s, again on %s", waiter, card);
    }
  }

  /** Up to this moment, the tool may have seen only what was approved earlier. */
  private void approve(Effect effect, List<Waiter> waiters) {
    int count = stage.agent().counts().apply(effect);
    stage
        .violations()
        .unless(
            count <= stage.expected().approvalsOf(effect),
            EFFECT_UNAPPROVED,
            "%s ran before its approval",
            effect);
    stage
        .expected()
        .approved
        .computeIfAbsent(effect, _ -> ConcurrentHashMap.newKeySet())
        .addAll(waiters);
  }

  private static List<Waiter> waiters(Json card) {
    return card.list("waiters").stream()
        .map(waiter -> new Waiter(waiter.text("owner"), waiter.text("call")))
        .toList();
  }
}
