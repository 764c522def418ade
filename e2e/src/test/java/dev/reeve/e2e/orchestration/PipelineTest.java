package dev.reeve.e2e.orchestration;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Api;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Events;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.SharedReeve;
import dev.reeve.e2e.rig.Sleeper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("orchestration")
@ExtendWith(SharedReeve.class)
class PipelineTest {
  @Test
  void stepsShareAWorkspaceAndPassOutputsOnAndInputsStayData(Reeve reeve) {
    String title = unique("issue");
    String awkward = "a'; touch quote #\n$(touch substitution) \"${{ 1 + 1 }}\" \\";
    Script script =
        reeve
            .provider()
            .script(
                calls(shell("echo '{\"files\": 3}' > $REEVE_ARTIFACTS/plan.json")),
                say("Planned."),
                calls(
                    shell(
                        "echo '{\"files\": [\"a\", \"b\", \"c\"]}' > $REEVE_ARTIFACTS/plan.json")),
                say("Repaired."));
    String inner =
        ScenarioRun.define(
            reeve,
            """
            inputs: { n: { type: integer } }
            steps: { list: { run: ls } }
            result: { doubled: "${{ inputs.n * 2 }}", files: "${{ steps.list.text.split('\\\\n') }}" }
            """);
    String name =
        ScenarioRun.define(
            reeve,
            """
            role: %s
            inputs: { words: , title: }
            steps:
              plan:
                prompt: Plan ${{ inputs.title }}.
                outputs: { plan: { schema: { type: object, properties: { files: { type: array } } } } }
              echo: { run: 'printf %%s "$WORDS"', env: { WORDS: "${{ inputs.words }}" } }
              make:
                needs: plan
                for-each: steps.plan.outputs.plan.files
                run: touch "$FILE"; cat ~/inputs/plan/plan.json
                env: { FILE: "${{ item }}" }
              never: { needs: plan, if: steps.plan.text == 'Planned.', run: touch never }
              broken: { run: exit 3, optional: true }
              file: { needs: broken, if: steps.broken.status == 'failed', tool: mcp__tracker__file_issue, with: { title: "${{ inputs.title }}" } }
              inner: { needs: [make, never, echo], scenario: %s, with: { n: "${{ size(steps.make.items) }}" } }
            result: ${{ steps.inner.result }}
            """
                .formatted(reeve.role("chat", script, "profile: autonomous"), inner));

    var run =
        ScenarioRun.start(reeve, name, Map.of("inputs", Map.of("words", awkward, "title", title)));

    Json ended = run.await("succeeded");
    assertThat(ended.at("result")).hasToString("{\"doubled\":6,\"files\":[\"a\",\"b\",\"c\"]}");
    assertThat(ended.text("inputs/words")).isEqualTo(awkward);
    assertThat(ended.number("usage/calls")).isEqualTo(4);
    assertThat(ended.list("edges")).hasSize(6);
    assertThat(run.step("echo").text("result/text")).isEqualTo(awkward);
    assertThat(run.step("never").text("status")).isEqualTo("skipped");
    assertThat(run.step("make").list("result/items").getLast().text("text"))
        .isEqualTo("{\"files\":[\"a\",\"b\",\"c\"]}");
    assertThat(reeve.tracker().effects(title)).isOne();
    assertThat(script.lastPrompt().text())
        .contains("plan.json: files: integer found, array expected");
    try (Events events = reeve.api().follow(run.path() + "/events")) {
      assertThat(events.await("run.ended"))
          .map(event -> event.data().text("type"))
          .startsWith("run.started", "step.changed");
    }
    assertThat(run.workflow("show", "--output", "json"))
        .contains("AdvanceRun")
        .doesNotContain(title);
  }

  @Test
  void anOutputThatIsStillMissingAfterOneRepairFailsTheStep(Reeve reeve) {
    Script script = reeve.provider().script(_ -> say("Done."));
    var run =
        ScenarioRun.of(
            reeve,
            "{role: %s, prompt: Write., outputs: {notes: {file: notes.md}}}"
                .formatted(reeve.role("chat", script)));

    Json ended = run.await("failed");

    assertThat(ended.text("errorCode")).isEqualTo("invalid_output");
    assertThat(ended.text("error")).contains("notes.md: it is missing");
    assertThat(script.prompts()).hasSize(2);
  }

  @Test
  void aRetryGoesOnFromTheFailedStepOnTheRevisionThatTheRunBeganOn(Reeve reeve) throws IOException {
    Path project = reeve.machine().newDirectory();
    String role = reeve.role("chat", reeve.provider().script(say("From the old role.")));
    String inner =
        ScenarioRun.define(
            reeve,
            """
            steps:
              each: { for-each: "['x', 'y']", parallel: 1, run: 'echo $N >> log; test $N = x -o -e fixed', env: { N: "${{ item }}" }, retries: 1, retry-delay: 1ms }
            """);
    String name =
        ScenarioRun.define(
            reeve,
            """
            role: %s
            steps:
              first: { run: echo first >> log }
              second: { needs: first, scenario: %s }
              third: { needs: second, prompt: Speak. }
            result: ${{ steps.third.text }}
            """
                .formatted(role, inner));
    var run =
        ScenarioRun.start(
            reeve,
            name,
            Map.of("project", reeve.session(role).in(project).project().orElseThrow()));
    assertThat(run.await("failed").text("error")).contains("second", "Item 1", "Exit code 1");

    Files.delete(reeve.roleFile(role));
    Files.delete(ScenarioRun.file(reeve, name));
    Files.createFile(project.resolve("fixed"));
    run.post("retry", "").expect(200);

    assertThat(run.await("succeeded").text("result")).isEqualTo("From the old role.");
    assertThat(project.resolve("log")).hasContent("first\nx\ny\ny\ny");
    run.post("retry", "").expectProblem(409, "run_not_failed");
  }

  @Test
  void aStepWithAnUnknownOutcomeIsRepeatedOnlyIfAPersonAgreesOrItIsIdempotent(Reeve reeve) {
    String asked = unique("asked");
    String safe = unique("safe");
    List.of(asked, safe).forEach(reeve.tracker()::hangUpOn);
    var run =
        ScenarioRun.of(
            reeve,
            """
            role: %s
            steps:
              safe: { tool: mcp__tracker__file_issue, with: { title: %s }, retries: 1, retry-delay: 1ms, idempotent: true }
              asked: { needs: safe, tool: mcp__tracker__file_issue, with: { title: %s }, retries: 5, retry-delay: 1ms }
            """
                .formatted(
                    reeve.role("chat", reeve.provider().script(), "profile: autonomous"),
                    safe,
                    asked));

    run.awaitCard("asked").decide(Map.of("decision", "deny")).expect(200);
    assertThat(run.await("failed").text("errorCode")).isEqualTo("repeat_refused");
    run.post("retry", "").expect(200);
    Card again = run.awaitCard("asked");
    assertThat(again.show().text("kind")).isEqualTo("repeat");
    assertThat(reeve.tracker().effects(asked)).isOne();
    again.approve();

    run.await("succeeded");
    assertThat(List.of(safe, asked)).map(reeve.tracker()::effects).containsOnly(2);
  }

  @Test
  void theGateAndThePauseBindCommandsAndAStopWithdrawsTheirCards(Reeve reeve) {
    String value = unique("value");
    String name =
        ScenarioRun.define(
            reeve,
            """
            role: %s
            steps:
              gated: { run: 'echo "$V"', env: { V: %s } }
              own: { approval: Go on }
            """
                .formatted(
                    reeve.role("chat", reeve.provider().script(), "profile: manual"), value));
    reeve.api().post("/pause", "").expect(200);
    ScenarioRun run;
    try {
      run = ScenarioRun.start(reeve, name, Map.of());
      until("the run is held", () -> run.show().text("status").equals("waiting"));
      assertThat(run.show().list("steps")).map(step -> step.number("visits")).containsOnly(0L);
    } finally {
      reeve.api().post("/resume", "").expect(200);
    }
    List<Card> cards = List.of(run.awaitCard("gated"), run.awaitCard("own"));
    assertThat(cards.getFirst().show().text("subject")).contains("# V=\"" + value + "\"");

    assertThat(run.post("stop", "").expect(200).text("status")).isEqualTo("stopped");

    cards.forEach(card -> until("it is withdrawn", () -> card.status().equals("withdrawn")));
  }

  @Test
  void parallelStepsShareTheRunsWorktreeWhichGoesWithTheRun(Reeve reeve) {
    Path project = ScenarioRun.repository(reeve);
    String name =
        ScenarioRun.define(
            reeve,
            """
            worktree: true
            steps:
              a: { run: touch a }
              b: { run: touch b }
              commit: { needs: [a, b], run: git add . && git commit -qm Both && pwd }
            result: ${{ steps.commit.text }}
            """);
    var run =
        ScenarioRun.start(
            reeve,
            name,
            Map.of("project", reeve.session("default").in(project).project().orElseThrow()));
    Path worktree = Path.of(run.await("succeeded").text("result"));
    String session = "/sessions/" + run.step("a").text("sessionId");
    assertThat(worktree.resolve("a")).exists();

    reeve.api().delete(run.path()).expect(200);

    reeve.api().get(run.path()).expectProblem(404, "run_not_found");
    until("its worktree is gone", () -> !Files.exists(worktree));
    until("its sessions are gone", () -> reeve.api().get(session).status() == 404);
    assertThat(project.resolve("a")).doesNotExist();
    assertThat(ScenarioRun.git(reeve, project, "ls-tree --name-only reeve/" + run.id()))
        .isEqualTo("README\na\nb\n");
  }

  @Test
  void aCommandFailsAtItsFirstLineThatFailsInAPipeToo(Reeve reeve) {
    var run = ScenarioRun.of(reeve, "steps: { test: { run: \"(exit 3) | cat\\necho went on\" } }");

    assertThat(run.await("failed").text("error")).contains("Exit code 3").doesNotContain("went on");
  }

  @Test
  void aCommandThatOutlastsItsTimeoutIsKilled(Reeve reeve) {
    var sleeper = new Sleeper();
    var run =
        ScenarioRun.of(
            reeve,
            "steps: {slow: {run: %s, timeout: 1s}}".formatted(Json.write(sleeper.command())));

    assertThat(run.await("failed").text("errorCode")).isEqualTo("timed_out");
    sleeper.awaitGone();
  }

  @Test
  void aStartIsCheckedAndAKeyStartsOneRun(Reeve reeve) {
    String name =
        ScenarioRun.define(
            reeve,
            "{inputs: {n: {type: integer}}, steps: {a: {set: {n: '${{ inputs.n + 1 }}'}}}, result: '${{ vars.n }}'}");
    String route = "/scenarios/" + name + "/runs";
    String[] key = {"Idempotency-Key", unique("key")};
    Api api = reeve.api();

    assertThat(api.post(route, Map.of()).expectProblem(400, "invalid_inputs"))
        .contains("\"n\" is missing");
    api.post(route, Map.of("inputs", Map.of("n", "many"))).expectProblem(400, "invalid_inputs");
    api.post("/scenarios/none/runs", Map.of()).expectProblem(404, "scenario_not_found");
    var run =
        new ScenarioRun(
            reeve, api.post(route, Map.of("inputs", Map.of("n", "1")), key).expect(202).text("id"));
    assertThat(api.post(route, Map.of("inputs", Map.of("n", "1")), key).expect(202).text("id"))
        .isEqualTo(run.id());
    api.post(route, Map.of("inputs", Map.of("n", 2)), key)
        .expectProblem(409, "idempotency_key_reused");
    String revision = run.await("succeeded").text("revision");

    reeve.machine().write(ScenarioRun.file(reeve, name), "steps: {a: {prompt: Hi, role: nobody}}");
    assertThat(api.post(route, Map.of()).expectProblem(400, "invalid_scenario"))
        .contains(".yaml:1: steps.a: There is no role");
    var past =
        ScenarioRun.start(reeve, name, Map.of("revision", revision, "inputs", Map.of("n", 6)));
    assertThat(past.await("succeeded").number("result")).isEqualTo(7);
    assertThat(api.list("/runs?status=succeeded&scenario=" + name)).hasSize(2);
  }
}
