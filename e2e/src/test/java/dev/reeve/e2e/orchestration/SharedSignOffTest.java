package dev.reeve.e2e.orchestration;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Proc;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("orchestration")
@ExtendWith(SharedReeve.class)
class SharedSignOffTest {
  @Test
  void oneAnswerWakesAPipelineASessionAndAFlowAcrossAKillBeforeTheWakes(Reeve reeve) {
    String subject = unique("release");
    Script script =
        reeve
            .provider()
            .script(
                calls(
                    Call.of("request_sign_off", Map.of("subject", subject, "scenario", "launch"))),
                calls(Call.fileIssue("session")),
                say("Filed."));
    String role = reeve.role("chat", script, "profile: autonomous");
    String signOff = "sign-off: { subject: %s, scenario: launch }".formatted(subject);
    String file = "role: %s, tool: mcp__tracker__file_issue".formatted(role);
    var pipeline =
        ScenarioRun.of(
            reeve,
            "steps: {ask: {%s}, act: {needs: ask, %s, with: {title: pipeline}}}"
                .formatted(signOff, file));
    var flow =
        ScenarioRun.of(
            reeve,
            "states: {ask: {%s, next: act}, act: {%s, with: {title: flow}, end: succeeded}}"
                .formatted(signOff, file));
    Session session = reeve.session(role);
    Card card = reeve.awaitWorkflowAt(session, session.park("Go."));
    assertThat(List.of(pipeline.awaitCard("ask"), flow.awaitCard("ask"))).containsOnly(card);
    assertThat(card.waiters())
        .containsExactlyInAnyOrder(session.owner(), "run/" + pipeline.id(), "run/" + flow.id());

    // The same kill meets a plan in the middle of a hop.
    var hold = new Hold();
    Planning plan =
        Planning.begin(
            reeve,
            reeve
                .provider()
                .script(prompt ->
                    Planning.hopOf(prompt).equals("roles")
                        ? Planning.good(prompt, "default").heldBy(hold)
                        : Planning.good(prompt, "default")));
    hold.awaitArrival();

    // A frozen Temporal takes no wake, and loses what it has not read when it is killed.
    ProcessHandle temporal = reeve.server().descendants("temporal").getFirst();
    reeve.machine().freeze(temporal);
    card.decide(Map.of("decision", "approve", "version", 3)).expect(200);
    assertThat(List.of(pipeline.step("ask"), flow.step("ask")))
        .map(step -> step.text("status"))
        .containsOnly("waiting");
    reeve.machine().freeze(reeve.server().process());
    temporal.destroyForcibly();
    reeve.kill();
    until("Temporal is dead", () -> !Proc.isRunning(temporal));
    assertThat(Stream.of("pipeline", "flow").map(reeve.tracker()::effects)).containsOnly(0);
    hold.release();
    reeve.up();

    pipeline.await("succeeded");
    flow.await("succeeded");
    assertThat(session.awaitAnswer(1)).isEqualTo("Filed.");
    assertThat(Stream.of("pipeline", "flow", "session").map(reeve.tracker()::effects))
        .containsOnly(1);
    assertThat(reeve.api().cardsAbout(subject)).containsExactly(card);
    var _ = plan.awaitCard();
    assertThat(plan.hopsCalled())
        .hasSize(Planning.HOPS.size() + 1)
        .containsSequence("roles", "roles");
  }
}
