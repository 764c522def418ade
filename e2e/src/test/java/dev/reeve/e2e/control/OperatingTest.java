package dev.reeve.e2e.control;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The commands of docs/operations.md, on the embedded server. */
@Tag("control")
@ExtendWith(SharedReeve.class)
class OperatingTest {
  private final String issue = unique("issue");
  private Reeve reeve;
  private TemporalCli temporal;

  @BeforeEach
  void connect(Reeve shared) {
    reeve = shared;
    String address = reeve.api().get("/status").expect(200).text("temporal");
    temporal = new TemporalCli(reeve.machine(), address, "default");
  }

  @Test
  void aSessionIsListedQueriedAndApprovedOnlyWithAFreshCodeOfItsOwnCard() {
    var answering = new Hold();
    Script script =
        reeve.provider().script(calls(fileIssue(issue)), say("Filed.").heldBy(answering));
    Session session = reeve.session(script, "profile: manual").in(reeve.machine().newDirectory());
    Card card = session.park("File it.");
    Card another = filing(unique("issue")).park("File it.");
    String labelled =
        "ReeveRole = '%s' and ReeveProject = '%s' and "
            .formatted(session.role(), session.project().orElseThrow());

    awaitListed(
        session, labelled + "ReeveStatus = 'waiting' and ReeveApproval = '" + card.id() + "'");
    assertThat(status(session).text("approvalId")).isEqualTo(card.id());
    assertThat(temporal.workflow("metadata", session).expect(0)).contains("Waiting", card.id());
    assertThat(temporal.workflow("describe", session).expect(0))
        .contains("Role " + session.role() + ", in ");

    String misused = code(card);
    decide(session, Map.of("approvalId", card.id(), "decision", "approve"), "invalid_code");
    decide(
        session,
        Map.of("approvalId", card.id(), "decision", "yes", "code", misused),
        "invalid_request");
    decide(session, approval(card, misused), "invalid_code");
    decide(session, Map.of("approvalId", another.id(), "decision", "deny"), "approval_not_found");
    temporal.workflow("signal", session, "--name", "decide", "--input", "[1]").expect(0);
    decide(session, approval(card, code(another)), "invalid_code");
    assertThat(List.of(card.status(), another.status())).containsOnly("pending");
    assertThat(reeve.tracker().effects(issue)).isZero();

    String code = reeve.run("approvals", "code", card.id(), "--json").json().text("code");
    decide(session, approval(card, code), "approved");

    awaitListed(session, labelled + "ReeveStatus = 'running' and ReeveApproval = 'none'");
    answering.release();
    assertThat(session.awaitAnswer(1)).isEqualTo("Filed.");
    assertThat(reeve.tracker().effects(issue)).isOne();
    until("it is listed as idle", () -> status(session).text("status").equals("idle"));
    reeve
        .api()
        .post("/approvals/" + card.id() + "/code", "{}")
        .expectProblem(409, "approval_settled");
  }

  @Test
  void aSignalDeniesWithoutACodeAndTerminatingWithdrawsTheNextCard() {
    Session session =
        reeve.session(
            reeve.provider().script(calls(fileIssue(issue)), calls(fileIssue(issue + " again"))),
            "profile: manual");
    Card first = reeve.awaitWorkflowAt(session, session.park("File it."));
    decide(session, Map.of("approvalId", first.id(), "decision", "deny"), "denied");
    Card second = session.awaitCard(2);
    temporal.workflow("terminate", session).expect(0);

    session.awaitStopped(1);
    assertThat(first.show().text("decision/by")).isEqualTo("temporal");
    assertThat(second.status()).isEqualTo("withdrawn");
    assertThat(reeve.tracker().effects(issue)).isZero();
  }

  @Test
  void aResetRepeatsNoEffectNoModelCallAndNoOldStop() {
    var answering = new Hold();
    Script script =
        reeve
            .provider()
            .script(
                calls(fileIssue(issue)),
                calls(fileIssue(issue + " stopped")),
                calls(fileIssue(issue + " last")),
                say("Done.").heldBy(answering));
    Session session = reeve.session(script, "profile: manual");
    Card first = reeve.awaitWorkflowAt(session, session.park("File them."));
    decide(session, approval(first, code(first)), "approved");
    session.awaitCard(2);
    temporal.workflow("signal", session, "--name", "stop").expect(0);
    session.send("Go on.");
    session.awaitStopped(1);
    Card last = session.awaitCard(3);

    reset(session);

    until(
        "the old signals have been served again",
        () -> status(session).has("lastDecision") && status(session).has("approvalId"));
    assertThat(status(session).text("lastDecision")).isEqualTo("invalid_code");
    assertThat(last.status()).isEqualTo("pending");
    last.approve();
    answering.awaitArrival();

    reset(session, "--reapply-exclude", "All");

    answering.release();
    assertThat(session.awaitAnswer(2)).isEqualTo("Done.");
    assertThat(List.of("", " stopped", " last"))
        .map(title -> reeve.tracker().effects(issue + title))
        .containsExactly(1, 0, 1);
    assertThat(script.steps()).containsOnlyOnce(0, 1, 2);
  }

  private void reset(Session session, String... options) {
    temporal
        .workflow(
            "reset",
            session,
            Stream.concat(
                    Stream.of("--type", "FirstWorkflowTask", "--reason", "test"),
                    Stream.of(options))
                .toArray(String[]::new))
        .expect(0);
  }

  private Session filing(String title) {
    return reeve.session(reeve.provider().script(calls(fileIssue(title))), "profile: manual");
  }

  private String code(Card card) {
    return reeve.api().post("/approvals/" + card.id() + "/code", "").expect(200).text("code");
  }

  private static Map<String, String> approval(Card card, String code) {
    return Map.of("approvalId", card.id(), "decision", "approve", "code", code);
  }

  private void decide(Session session, Map<String, String> input, String outcome) {
    temporal
        .workflow("signal", session, "--name", "decide", "--input", Json.write(input))
        .expect(0);
    until(
        "the outcome is " + outcome,
        () -> status(session).node().path("lastDecision").asString("").equals(outcome));
  }

  private Json status(Session session) {
    return temporal
        .workflow("query", session, "--name", "status", "--output", "json")
        .json()
        .at("queryResult/0");
  }

  private void awaitListed(Session session, String query) {
    until(query, () -> temporal.list(query).equals(List.of(session.owner())));
  }
}
