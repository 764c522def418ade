package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("core")
@ExtendWith(SharedReeve.class)
class ApprovalTest {
  private final String issue = unique("issue");

  @Test
  void aCardShowsTheWholeActionAndOneApprovalRunsItOnce(Reeve reeve) {
    Session session = reeve.session(filingRole(reeve));

    Card card = session.park("File it.");

    assertThat(card.show().text("subject")).contains("tracker", "file_issue", issue);
    assertThat(card.waiters()).containsExactly(session.owner());
    assertThat(session.show().text("approvalId")).isEqualTo(card.id());
    assertThat(reeve.api().list("/approvals?status=pending")).contains(card.show());
    assertThat(reeve.api().list("/sessions?status=waiting")).contains(session.show());
    assertThat(reeve.tracker().effects(issue)).isZero();

    card.approve();
    card.approve();
    card.decide(Map.of("decision", "deny")).expectProblem(409, "approval_settled");

    session.awaitAnswer(1);
    assertThat(session.park("Again.")).isNotEqualTo(card);
    assertThat(reeve.tracker().effects(issue)).isOne();
  }

  @Test
  void ofTwoOpposedDecisionsOneWinsAndIsObeyed(Reeve reeve) {
    Session session = reeve.session(filingRole(reeve));
    int approvals = 0;
    for (int turn = 1; turn <= Size.of(3, 40); turn++) {
      Card card = session.park("File it.");

      var denial =
          CompletableFuture.supplyAsync(
              () -> card.decide(Map.of("decision", "deny")), Thread::startVirtualThread);
      int approval = card.decide(Map.of("decision", "approve")).status();

      assertThat(List.of(approval, denial.join().status())).containsExactlyInAnyOrder(200, 409);
      approvals += approval == 200 ? 1 : 0;
      session.awaitAnswer(turn);
      assertThat(reeve.tracker().effects(issue)).isEqualTo(approvals);
    }
  }

  @Test
  void aDenialsReasonReachesTheModel(Reeve reeve) {
    Session session = reeve.session(filingRole(reeve));

    session
        .park("File it.")
        .decide(Map.of("decision", "deny", "reason", "It is a duplicate"))
        .expect(200);

    assertThat(session.awaitAnswer(1)).contains("Denied", "It is a duplicate");
    assertThat(reeve.tracker().effects(issue)).isZero();
  }

  @Test
  void theSessionScopeCoversThatSessionAlone(Reeve reeve) {
    String role = filingRole(reeve);
    Session session = reeve.session(role);

    session.park("File it.").decide(Map.of("decision", "approve", "scope", "session")).expect(200);
    session.awaitAnswer(1);

    session.complete("Again.");
    reeve.session(role).park("Me too.");
    assertThat(session.texts("action.started", "verdict/source"))
        .containsExactly("approval", "grant");
    assertThat(reeve.tracker().effects(issue)).isEqualTo(2);
  }

  @Test
  void theAlwaysScopeCoversThatActionForEverySessionUntilRevoked(Reeve reeve) {
    String role = filingRole(reeve);
    Session first = reeve.session(role);
    Card card = first.park("File it.");
    card.decide(Map.of("decision", "approve", "scope", "always")).expect(200);
    first.awaitAnswer(1);

    reeve.session(role).complete("Me too.");
    reeve
        .session(reeve.provider().script(calls(fileIssue(issue + "-other"))), "profile: manual")
        .park("Another.");
    Json grant = grantsOf(card).getFirst();
    assertThat(grant.text("scope")).isEqualTo("always");
    assertThat(reeve.api().delete("/grants/" + grant.text("id")).status()).isEqualTo(204);

    assertThat(grantsOf(card)).isEmpty();
    first.park("Again.");
    assertThat(reeve.tracker().effects(issue)).isEqualTo(2);
  }

  @Test
  void aGrantLiftsNoDenial(Reeve reeve) {
    Session granted = reeve.session(filingRole(reeve));
    granted.park("File it.").decide(Map.of("decision", "approve", "scope", "always")).expect(200);
    granted.awaitAnswer(1);

    Session barred =
        reeve.session(
            filingRole(reeve, "rules: [{ tool: mcp__tracker__file_issue, effect: deny }]"));

    assertThat(barred.complete("File it.")).contains("Denied");
    assertThat(reeve.tracker().effects(issue)).isOne();
  }

  @Test
  void anExpiredCardDeniesAndCannotBeApproved(Reeve reeve) {
    Session session = reeve.session(filingRole(reeve, "approval-expiry: 200ms"));

    session.send("File it.");

    assertThat(session.awaitAnswer(1)).contains("Denied", "expired");
    Card card = session.awaitCard(1);
    card.decide(Map.of("decision", "approve")).expectProblem(409, "approval_settled");
    assertThat(card.status()).isEqualTo("expired");
    assertThat(reeve.tracker().effects(issue)).isZero();
  }

  @Test
  void theCallsAroundAParkedOneRunOnceAndInOrder(Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    Script script =
        reeve
            .provider()
            .script(
                calls(shell("echo before >> log"), fileIssue(issue), shell("echo after >> log")),
                say("Done."));
    Session session =
        reeve.session(script, "rules: [{ tool: mcp__tracker__*, effect: ask }]").in(project);

    Card card = session.park("Go.");
    assertThat(project.resolve("log")).hasContent("before");
    card.approve();

    session.awaitAnswer(1);
    assertThat(project.resolve("log")).hasContent("before\nafter");
    assertThat(script.steps()).containsExactly(0, 1);
  }

  @Test
  void aCallWhoseAnswerIsLostIsRepeatedOnlyIfAPersonAgrees(Reeve reeve) {
    reeve.tracker().hangUpOn(issue);
    Script script =
        reeve.provider().script(calls(fileIssue(issue)), calls(fileIssue(issue)), say("Done."));
    Session session = reeve.session(script, "profile: autonomous");

    Card card = session.park("File it.");

    assertThat(script.lastPrompt().toolResults().getFirst()).contains("outcome unknown");
    assertThat(card.show().text("subject")).contains("outcome is unknown", issue);
    assertThat(reeve.tracker().effects(issue)).isOne();
    card.approve();
    session.awaitAnswer(1);
    assertThat(reeve.tracker().effects(issue)).isEqualTo(2);
  }

  /** In each turn it files the issue, and answers with the result. */
  private String filingRole(Reeve reeve, String... settings) {
    Script script =
        reeve
            .provider()
            .script(prompt ->
                prompt.step() % 2 == 0
                    ? calls(fileIssue(issue))
                    : say(prompt.toolResults().getLast()));
    return reeve.role("chat", script, "profile: manual", String.join("\n", settings));
  }

  private static List<Json> grantsOf(Card card) {
    return card.api().list("/grants").stream()
        .filter(grant -> grant.text("approvalId").equals(card.id()))
        .toList();
  }
}
