package dev.reeve.e2e.orchestration;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.orchestration.Planning.HOPS;
import static dev.reeve.e2e.orchestration.Planning.good;
import static dev.reeve.e2e.orchestration.Planning.hopOf;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("orchestration")
@ExtendWith(SharedReeve.class)
class PlannerTest {
  private static final Map<String, String> DENY = Map.of("decision", "deny");

  @Test
  void aGoalIsPlannedSentBackApprovedRunAndSaved(Reeve reeve) throws IOException {
    Script agent =
        reeve
            .provider()
            .named(
                SharedReeve.PRICED_MODEL,
                prompt -> say(prompt.text().contains("Make part 1") ? "One is made." : "Done."));
    String maker = reeve.role("chat", agent, "profile: autonomous", "network: none");
    Script model = reeve.provider().script(prompt -> good(prompt, maker));
    Path project = reeve.machine().newDirectory();
    reeve.machine().write(project.resolve("pom.xml"), "");

    Command cli =
        reeve.start(
            "plan", "--dir", project.toString(), "--role", reeve.role("chat", model), "Ship it.");
    var plan = new Planning(reeve, model, cli.awaitOutput("Plan (plan_\\w+)"));
    cli.awaitOutput("Sign off\\?");
    assertThat(plan.hopsCalled()).isEqualTo(HOPS);
    assertThat(model.lastPrompt().userTexts().getFirst())
        .contains("pom.xml", "Make part 3", "touch checked", maker, "\"microUsd\":250000");
    assertThat(cli.output())
        .containsSubsequence("┌ task-1", "└ task-2", "● task-3 ← task-1, task-2 (asks first)")
        .contains("Estimated cost: $0.7500", "Concern: No docs", "Then runs: touch checked");

    cli.type("n Use fewer words");
    cli.awaitOutput("(?s)Sign off\\?.*Sign off\\?");
    assertThat(model.lastPrompt().text()).contains("Use fewer words", "tasksSentBack");
    assertThat(agent.prompts()).isEmpty();
    cli.type("y");
    until("the risky task asks", () -> !reeve.api().cardsAbout("Start task-3").isEmpty());
    assertThat(agent.prompts()).hasSize(2).anyMatch(it -> it.text().contains("Keep ${{ 1 + 1 }}"));
    assertThat(project.resolve("checked")).exists();
    reeve.api().cardsAbout("Start task-3").getFirst().approve();
    cli.finish().expect(0);

    assertThat(agent.lastPrompt().text()).contains("Make part 3", "One is made.");
    Json shown = plan.show();
    assertThat(shown.number("round")).isEqualTo(2);
    assertThat(shown.number("usage/calls")).isEqualTo(22);
    assertThat(reeve.api().get("/runs/" + shown.text("runId")).body()).contains("\"succeeded\"");
    assertThat(reeve.api().get("/usage?by=session").body()).contains("plan/" + plan.id());
    String name = unique("saved");
    reeve.run("plans", "save", plan.id(), name).expect(0);
    assertThat(reeve.home().resolve("brain/scenarios/" + name + ".yaml"))
        .hasContent(shown.text("details/pipeline"));
    String route = "/plans/" + plan.id() + "/scenario";
    reeve.api().post(route, Map.of("name", name)).expectProblem(409, "scenario_exists");
    reeve.api().post(route, Map.of("name", "../x")).expectProblem(400, "invalid_scenario");
    assertThat(Temporal.embeddedIn(reeve).payloadsOf("plan/" + plan.id(), "sent-back.json"))
        .anyMatch(payload -> payload.contains("REVIEW"))
        .noneMatch(payload -> payload.matches("(?is).*(ship|widget|task-|fewer).*"));
  }

  @Test
  void aDroppedTaskGetsOneRepromptThatNamesItAndASecondDropEscalates(Reeve reeve) {
    Script model =
        reeve
            .provider()
            .script(prompt ->
                hopOf(prompt).equals("capabilities") && !prompt.text().contains("It writes files")
                    ? say(Planning.capabilities(2))
                    : good(prompt, "default"));
    Planning plan = Planning.begin(reeve, model);

    Card stuck = plan.awaitCard();
    assertThat(plan.hopsCalled()).endsWith("order", "capabilities", "capabilities");
    assertThat(model.lastPrompt().userTexts().getFirst()).contains("Missing task ids: task-3.\n");
    assertThat(stuck.show().text("subject")).contains("capabilities", "Missing task ids: task-3.");

    stuck.decide(Map.of("decision", "approve", "reason", "It writes files")).expect(200);
    plan.awaitCard().decide(DENY).expect(200);
    assertThat(plan.await("rejected").list("details/blueprint/tasks")).hasSize(3);
    assertThat(plan.hopsCalled()).hasSize(HOPS.size() + 2);
  }

  @Test
  void aSimpleGoalSkipsHopsAfterItsQuestionIsAnswered(Reeve reeve) {
    String unclear =
        "{\"objective\": \"A\", \"simple\": true, \"assumptions\": [], \"question\": \"Which one?\"}";
    Script model =
        reeve
            .provider()
            .script(
                prompt -> hopOf(prompt).equals("clarify") ? say(unclear) : good(prompt, "default"));
    Planning plan = Planning.begin(reeve, model);

    Card question = plan.awaitCard();
    assertThat(question.show().text("subject")).contains("Which one?");
    question.decide(Map.of("decision", "approve", "reason", "The blue one")).expect(200);
    Card card = plan.awaitCard();

    assertThat(plan.hopsCalled())
        .containsExactly(
            "clarify", "decompose", "order", "capabilities", "roles", "risk", "budget");
    assertThat(model.lastPrompt().text()).contains("The blue one");
    assertThat(card.show().text("subject")).contains("Estimated cost: unknown");
    reeve.api().delete("/plans/" + plan.id()).expectProblem(409, "plan_open");
    assertThat(reeve.run("plans", "stop", plan.id()).expect(0)).contains("stopped");
    assertThat(card.status()).isEqualTo("withdrawn");

    reeve.run("plans", "delete", plan.id()).expect(0);
    reeve.api().get("/plans/" + plan.id()).expectProblem(404, "plan_not_found");
    assertThat(reeve.api().cardsAbout(plan.id())).isEmpty();
  }

  @Test
  void aRiskyTaskWithTheLongestInstructionsAsksAndWorksInAWorktree(Reeve reeve) {
    Script agent = reeve.provider().script(prompt -> say("Done."));
    String maker = reeve.role("chat", agent, "profile: autonomous", "network: none");
    String instructions = unique("Do") + " {{ inputs.x }} " + "much ".repeat(790);
    String tasks =
        Planning.tasks(
            3,
            _ ->
                "\"title\": \"The part that takes the most words\", \"instructions\": \""
                    + instructions
                    + "\"");
    Script model =
        reeve
            .provider()
            .script(prompt -> hopOf(prompt).equals("decompose") ? say(tasks) : good(prompt, maker));
    Path checkout = ScenarioRun.repository(reeve);
    String project = reeve.session("default").in(checkout).project().orElseThrow();
    var goal =
        Map.of(
            "goal", "Go.", "role", reeve.role("chat", model), "project", project, "worktree", true);
    var plan = new Planning(reeve, model, reeve.api().post("/plans", goal).expect(202).text("id"));

    plan.awaitCard().approve();
    until("its run starts", () -> plan.show().has("runId"));
    var run = new ScenarioRun(reeve, plan.show().text("runId"));
    Card risky = run.awaitCard("task-3-approval");
    assertThat(risky.show().text("subject")).contains(instructions).hasSizeGreaterThan(4_000);
    risky.approve();

    run.await("succeeded");
    assertThat(run.step("task-1-check-1").text("status")).isEqualTo("succeeded");
    assertThat(checkout.resolve("checked")).doesNotExist();
  }

  @Test
  void theRolesBudgetBindsThePlanning(Reeve reeve) {
    Script model = reeve.provider().script(prompt -> good(prompt, "default"));
    Planning plan = Planning.begin(reeve, model, "budget: { turn: { calls: 2 } }");

    Card first = plan.awaitCard();
    assertThat(first.show().text("subject")).contains("budget for turn 1 of the plan " + plan.id());
    assertThat(model.prompts()).hasSize(2);
    first.approve();
    plan.awaitCard().decide(DENY).expect(200);

    assertThat(plan.await("failed").text("reason")).contains("budget");
    assertThat(model.prompts()).hasSize(4);
  }

  @Test
  @Tag("full")
  void aLimitedRuntimeIsFallenBackFromOrWaitedFor(Reeve reeve) {
    Script limited = reeve.provider().script(_ -> Reply.codexLimit(Instant.now().plusSeconds(900)));
    Script spare = reeve.provider().script(prompt -> good(prompt, "default"));
    Planning waiting = Planning.begin(reeve, limited);
    assertThat(waiting.await("waiting").text("reason")).contains("No runtime can serve");

    String chain = "native:chat/" + limited.name() + " > native:chat/" + spare.name();
    var request = Map.of("goal", "Go.", "runtime", chain);
    String key = unique("key");
    String id = reeve.api().post("/plans", request, "Idempotency-Key", key).expect(202).text("id");
    assertThat(reeve.api().post("/plans", request, "Idempotency-Key", key).body()).contains(id);

    new Planning(reeve, spare, id).awaitCard().decide(DENY).expect(200);
    assertThat(limited.prompts()).hasSize(1);
    assertThat(spare.prompts()).hasSize(HOPS.size());
    assertThat(reeve.run("plans", "list").expect(0)).containsPattern(waiting.id() + " +waiting");
    assertThat(reeve.run("plans", "show", id).expect(0)).contains("rejected", "● task-3");
    reeve.api().post("/plans/" + waiting.id() + "/stop", "{}").expect(200);
  }

  @Test
  @Tag("full")
  void aPlanWhoseWorkflowIsEndedInTemporalIsStopped(Reeve reeve) {
    for (String verb : new String[] {"cancel", "terminate"}) {
      var hold = new Hold();
      Planning plan =
          Planning.begin(
              reeve, reeve.provider().script(prompt -> good(prompt, "default").heldBy(hold)));
      hold.awaitArrival();

      Temporal.embeddedIn(reeve).run("workflow", verb, "-w", "plan/" + plan.id()).expect(0);

      assertThat(plan.await("stopped").text("reason")).contains("Temporal");
      hold.release();
    }
  }
}
