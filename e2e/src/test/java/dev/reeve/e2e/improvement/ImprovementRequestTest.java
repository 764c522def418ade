package dev.reeve.e2e.improvement;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Who may ask for an improvement, and for what. */
@Tag("improvement")
@ExtendWith(Workshop.Shared.class)
class ImprovementRequestTest {
  @Test
  void anAgentAsksThroughTheGateAndReachesOnlyItsOwn(Workshop shop) {
    Reeve reeve = shop.reeve;
    Workshop.Farm farm = shop.farm();
    String others = farm.improve();
    Script agent =
        reeve
            .provider()
            .script(prompt -> {
              if (prompt.text().contains("You are asked to improve")) {
                return prompt.step() == 0
                    ? calls(
                        Call.fileIssue("From an improver"),
                        Call.shell("touch " + shop.commons + "/note"))
                    : say("{\"kind\": \"none\", \"summary\": \"Fine.\"}");
              }
              return switch (prompt.step()) {
                case 0 ->
                    calls(
                        improve(Map.of("action", "cancel", "id", others)),
                        improve(Map.of("evidence", List.of(farm.first.id()))),
                        improve(Map.of("goal", "Be brief.")));
                case 1 ->
                    calls(
                        improve(
                            Map.of(
                                "action",
                                "observe",
                                "id",
                                Json.parse(prompt.toolResults().getLast()).text("id"))));
                default -> say(Json.write(prompt.toolResults()));
              };
            });
    Session session =
        reeve.session(
            agent,
            "tools: [improve, shell]",
            "profile: manual",
            "rules: [{tool: shell, effect: allow}]");
    shop.commit("true");

    Card card = session.park("Get better.");
    assertThat(card.show().text("subject")).contains("Start an improvement", "Be brief.");
    card.approve();

    List<String> results =
        Json.parse(session.awaitAnswer(1)).node().valueStream().map(it -> it.asString()).toList();
    assertThat(results.get(0)).contains("There is no improvement");
    assertThat(results.get(1)).contains("There is no artifact");
    Json ended = shop.awaitEnd(Json.parse(results.get(3)).text("id"), "rejected", "no_change");
    assertThat(ended.text("origin")).isEqualTo(session.owner());
    assertThat(reeve.tracker().effects("From an improver")).isZero();
    assertThat(shop.commons).isEmptyDirectory();
  }

  @Test
  @Tag("full")
  void aScheduledScenarioStartsOne(Workshop shop) {
    Workshop.Farm farm = shop.farm();
    String scenario = unique("nightly");
    String role = shop.reeve.role("chat", farm.model, "tools: [improve]", "profile: autonomous");
    shop.write(
        "scenarios/" + scenario + ".yaml",
        """
        project: %s
        triggers: { often: { every: 2s } }
        steps: { ask: { role: %s, tool: improve, with: { goal: Nightly. } } }
        """
            .formatted(farm.project, role));
    shop.commit("true");

    Json started =
        Wait.forValue(
            "the schedule has fired",
            () ->
                shop.reeve.api().list("/improvements?project=" + farm.project).stream()
                    .findFirst());
    shop.commit("rm scenarios/" + scenario + ".yaml");

    shop.awaitEnd(started.text("id"), "rejected", "no_change");
  }

  @Test
  @Tag("full")
  void aRunnerStartsObservesAndCancelsOne(Workshop shop) {
    String name = unique("runner");
    shop.write(
        "runners/" + name + ".sh",
        """
        send() { printf '{"protocol":"reeve-runner-jsonl","version":1,"message":%s}\\n' "$1"; }
        ask() {
          send '{"kind":"runner.request","id":'$((++n))',"revision":"'$revision'","request":'"$1}"
          while read -r line || exit; [[ $line != *'"kernel.reply"'* ]]; do :; done
        }
        read -r line; [[ $line =~ '"revision":"'([0-9a-f]+) ]]; revision=${BASH_REMATCH[1]}
        send '{"kind":"runner.ready","revision":"'$revision'"}'
        ask '{"kind":"context.bootstrap"}'
        # Its improver has this role too, and takes its time.
        [[ $line == *'"improve"'* ]] || sleep 600
        ask '{"kind":"harness.evolve","goal":"Be quicker."}'
        [[ $line =~ imp_[0-9a-z]+ ]]; id=$BASH_REMATCH
        ask '{"kind":"evolution.observe","id":"'$id'"}'
        [[ $line == *reflecting* ]] && ask '{"kind":"evolution.cancel","id":"'$id'"}'
        ask '{"kind":"session.complete","text":"'$id'"}'
        """);
    shop.write(
        "roles/" + name + ".md",
        """
        ---
        runtime: runner:chat/unused
        runner: bash /app/brain/runners/%s.sh
        tools: [improve]
        profile: autonomous
        ---
        Work.
        """
            .formatted(name));
    shop.commit("true");

    shop.awaitEnd(shop.reeve.session(name).complete("Get better."), "cancelled", "");
  }

  @Test
  void aWrongRequestStartsNothing(Workshop shop) {
    var api = shop.reeve.api();

    api.post("/improvements", Map.of("goal", "Better.")).expectProblem(400, "no_evidence");
    api.post("/improvements", Map.of("evidence", List.of("nobody")))
        .expectProblem(404, "session_not_found");
    api.post("/improvements", Map.of("change", "--output=x"))
        .expectProblem(404, "revision_not_found");
    api.post("/improvements", Map.of("project", "nowhere")).expectProblem(404, "project_not_found");
    api.post("/improvements", Map.of("scenario", "missing"))
        .expectProblem(404, "scenario_not_found");
  }

  private static Call improve(Map<String, ?> arguments) {
    return Call.of("improve", arguments);
  }
}
