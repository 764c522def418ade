package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import dev.reeve.e2e.rig.Sleeper;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What anyone who reaches Temporal can see and do, through its own command line. */
@Tag("core")
@ExtendWith(SharedReeve.class)
class TemporalToolsTest {
  private final String issue = unique("issue");

  @Test
  void aForgedSignalApprovesNothing(Reeve reeve) {
    Session session = filing(reeve);
    Card card = session.park("File it.");
    String forged = Json.write(Map.of("approvalId", card.id(), "decision", "approve"));

    for (String name : List.of("approve", "decision", "wake")) {
      reeve.workflow("signal", session, "--name", name, "--input", forged);
    }
    reeve.workflow("signal", session, "--name", "wake");

    until(
        "the workflow has acted on the last signal",
        () -> eventTypes(reeve, session).matches(".*SIGNALED(?!.*SIGNALED).*MARKER_RECORDED.*"));
    assertThat(card.status()).isEqualTo("pending");
    assertThat(session.show().text("status")).isEqualTo("waiting");
    assertThat(reeve.tracker().effects(issue)).isZero();
    card.approve();
    session.awaitAnswer(1);
    assertThat(reeve.tracker().effects(issue)).isOne();
  }

  @Test
  void historyCarriesIdsAndNoContentOrSecret(Reeve reeve) {
    Script script =
        reeve
            .provider()
            .script(
                calls(fileIssue(issue)).saying("confidential answer"),
                Reply.error(400, "confidential failure"));
    Session session = reeve.session(script, "profile: manual");
    session
        .park("confidential request")
        .decide(Map.of("decision", "approve", "reason", "confidential reason"))
        .expect(200);
    session.await("turn.ended", 1);
    awaitStatus(reeve, session, "COMPLETED");

    Json history = history(reeve, session);
    String payloads =
        history.node().findValues("data").stream()
            .map(data -> new String(Base64.getDecoder().decode(data.asString()), UTF_8))
            .collect(joining());

    assertThat(payloads).contains(session.id());
    assertThat(history + payloads)
        .doesNotContain("confidential", issue, "under test", Reeve.KEY, reeve.token());
  }

  @ParameterizedTest
  @ValueSource(strings = {"signal", "cancel", "terminate"})
  void endingARunningWorkflowStopsItsTurnAndTheNextMessageGoesOn(String verb, Reeve reeve) {
    var sleeper = new Sleeper();
    Session session =
        reeve.session(reeve.provider().script(calls(shell(sleeper.command())), say("Next.")));
    session.send("Sleep.");
    sleeper.awaitRunning();

    end(reeve, verb, session);

    session.awaitStopped(1);
    sleeper.awaitGone();
    assertThat(session.complete("Go on.")).isEqualTo("Next.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"signal", "cancel", "terminate"})
  void endingAParkedWorkflowWithdrawsItsCard(String verb, Reeve reeve) {
    Session session = filing(reeve);
    Card card = session.park("File it.");

    end(reeve, verb, session);

    session.awaitStopped(1);
    assertThat(card.status()).isEqualTo("withdrawn");
    assertThat(session.complete("Go on.")).isEqualTo("Next.");
    assertThat(reeve.tracker().effects(issue)).isZero();
  }

  @Test
  void anApprovalDoesNotReviveATerminatedWorkflow(Reeve reeve) {
    Session session = filing(reeve);
    Card card = session.park("File it.");
    end(reeve, "terminate", session);

    assertThat(card.decide(Map.of("decision", "approve")).status()).isIn(200, 409);

    session.awaitStopped(1);
    awaitStatus(reeve, session, "TERMINATED");
    assertThat(session.complete("Go on.")).isEqualTo("Next.");
    assertThat(reeve.tracker().effects(issue)).isZero();
  }

  @Test
  void anIdleWorkflowCompletesAndTheNextMessageStartsItAgainWhileAParkedOneStays(Reeve reeve) {
    Session parked = filing(reeve);
    parked.park("File it.");
    Script script = reeve.provider().script(say("One."), say("Two."));
    Session idle = reeve.session(script);
    idle.complete("First.");

    awaitStatus(reeve, idle, "COMPLETED");

    assertThat(idle.complete("Second.")).isEqualTo("Two.");
    assertThat(script.lastPrompt().userTexts()).containsExactly("First.", "Second.");
    until(
        "it holds no activity", () -> describe(reeve, parked).list("pendingActivities").isEmpty());
    assertThat(describe(reeve, parked).text("workflowExecutionInfo/status")).endsWith("RUNNING");
  }

  private Session filing(Reeve reeve) {
    return reeve.session(
        reeve.provider().script(calls(fileIssue(issue)), say("Next.")), "profile: manual");
  }

  private static void end(Reeve reeve, String verb, Session session) {
    reeve.workflow(
        verb, session, verb.equals("signal") ? new String[] {"--name", "stop"} : new String[0]);
  }

  private static void awaitStatus(Reeve reeve, Session session, String status) {
    until(
        session.owner() + " is " + status,
        () -> describe(reeve, session).text("workflowExecutionInfo/status").endsWith(status));
  }

  private static Json describe(Reeve reeve, Session session) {
    return Json.parse(reeve.workflow("describe", session, "--output", "json"));
  }

  private static Json history(Reeve reeve, Session session) {
    return Json.parse(
        reeve.workflow("show", session, "--output", "json", "--no-json-shorthand-payloads"));
  }

  private static String eventTypes(Reeve reeve, Session session) {
    return history(reeve, session).list("events").stream()
        .map(event -> event.text("eventType"))
        .collect(joining(" "));
  }
}
