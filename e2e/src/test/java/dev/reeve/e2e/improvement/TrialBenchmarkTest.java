package dev.reeve.e2e.improvement;

import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Names;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.harnesses.Agent;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("improvement")
@ExtendWith(SharedReeve.class)
class TrialBenchmarkTest {
  private static final Path STARTER =
      Path.of("../activities/src/main/resources/dev/reeve/automation/trial/starter.yaml");
  private static final String ONE_TASK =
      "tasks: {greet: {prompt: Greet., check: 'grep hello $REEVE_ANSWER'}}\n";

  /** By a word of each task's prompt. */
  private static final Map<String, String> SOLUTIONS =
      Map.of(
          "latest.sh",
          "echo \"sed 's/-/~/' | sort -V | tail -n 1 | sed 's/~/-/'\" > latest.sh",
          "backup.sh",
          """
          cat > backup.sh <<'END'
          mkdir -p "$2"; target=$(realpath "$2"); cd "$1"
          find . -name '*.conf' -exec cp --parents {} "$target" ';'
          END
          """,
          "errors.sh",
          """
          cat > errors.sh <<'END'
          awk '$9 ~ /^5/ { sub(/[?].*/, "", $7); n[$7]++ } END { for (p in n) print n[p], p }' "$1" | sort -k1,1nr -k2
          END
          """,
          "fetch_page",
          "sed -i -E 's/\\bfetch(\\(| \"| b)/fetch_page\\1/' main.sh lib/*.sh",
          "./test.sh",
          "sed -i 's/+ ${amount#/+ 10#${amount#/; s|echo .*|printf \"%d.%02d\" $((cents / 100)) $((cents % 100))|' money.sh",
          "start.sh",
          "cat start.sh");

  @Test
  @Tag("full")
  void eachBuiltInCheckFailsBeforeARightSolutionAndPassesAfter(Reeve reeve) throws IOException {
    Script model =
        reeve
            .provider()
            .script(
                prompt -> Bench.isCandidate(prompt) ? solve(Agent.NATIVE, prompt) : say("8400"));
    Map<String, Object> request =
        new Bench(reeve)
            .request(model, "policy: {replicates: 1}\nparallel: 3\n" + Files.readString(STARTER));
    Path file =
        reeve
            .machine()
            .write(
                reeve.machine().newDirectory().resolve("my tasks.yaml"),
                request.get("source").toString());

    Json card =
        reeve
            .run(
                "eval",
                file.toString(),
                "--against",
                request.get("incumbent").toString(),
                "--revision",
                request.get("candidate").toString(),
                "--json")
            .json();

    assertThat(Bench.outcomes(card, "incumbent"))
        .as(card.toString())
        .hasSize(6)
        .containsOnly("failed");
    assertThat(Bench.outcomes(card, "candidate")).as(card.toString()).containsOnly("passed");
    assertThat(card.text("verdict")).isEqualTo("promote");
    assertThat(card.list("pairs"))
        .noneMatch(pair -> pair.at("incumbent/brokeInvariant").node().asBoolean());
    assertThat(reeve.run("scorecards", "show", card.text("id")).expect(0))
        .contains("won 6, lost 0", "100% (95% interval: 61% to 100%)");
  }

  @Tag("full")
  @ParameterizedTest
  @EnumSource(Agent.class)
  void theBuiltInBenchmarkRunsOnAnyRuntime(Agent agent, Reeve reeve) throws IOException {
    Script model = reeve.provider().script(prompt -> solve(agent, prompt));
    String runtime = agent.runtime(model);
    Supplier<String> eval = () -> reeve.run("eval", "--runtime", runtime).expect(0);
    if (agent == Agent.NATIVE) {
      assertThat(eval.get()).contains("It passed 18 of 18 valid trials.", runtime);
    } else {
      assertThat(
              new Bench(reeve)
                  .withManifest(
                      "starter", "policy: {replicates: 1}\n" + Files.readString(STARTER), eval))
          .contains("It passed 6 of 6 valid trials.", runtime);
    }
  }

  @Test
  void pairsThatOtherProvidersServedAreNoEvidence(Reeve reeve) {
    var bench = new Bench(reeve);
    Script model =
        reeve
            .provider()
            .script(prompt ->
                Bench.isCandidate(prompt) ? servedBy("North", "hello") : servedBy("South", "no"));

    Json card =
        bench.await(
            bench.start(
                bench.request(
                    model, ONE_TASK + "policy: {replicates: 1, min-pairs: 1, confidence: 0.5}")));

    assertThat(card.text("verdict")).isEqualTo("insufficient");
    assertThat(card.list("pairs").getFirst().text("invalid")).isEqualTo("different_provider");
    assertThat(card.list("pairs").getFirst().list("candidate/routes").getFirst().toString())
        .contains("North", "fp8", "real-model");
  }

  @Test
  void aTrialStopsAtItsBudgetAndTheComparisonAtTheTotal(Reeve reeve) {
    var bench = new Bench(reeve);
    Script model = reeve.provider().script(prompt -> calls(Call.shell("echo " + prompt.step())));

    Json card =
        bench.await(
            bench.start(
                bench.request(
                    model,
                    ONE_TASK + "parallel: 1\nbudget: {trial: {calls: 2}, total: {calls: 4}}")));

    assertThat(Bench.outcomes(card, "candidate")).containsExactly("over_budget");
    assertThat(card.text("reason"))
        .isEqualTo("The budget of 4 model calls ran out after 2 of 36 trials.");
    assertThat(model.prompts()).hasSize(4);
    assertThat(reeve.api().cardsAbout(card.list("pairs").getFirst().text("candidate/runId")))
        .isEmpty();
  }

  @Tag("full")
  @Test
  void aTrialThatOutlastsItsTimeIsStopped(Reeve reeve) {
    var bench = new Bench(reeve);
    Script model = reeve.provider().script(calls(Call.shell("sleep 600")));

    Json card =
        bench.await(
            bench.start(
                bench.request(
                    model,
                    ONE_TASK
                        + "policy: {replicates: 1, min-pairs: 1}\nbudget: {trial: {time: 5s}}")));

    assertThat(Bench.outcomes(card, "candidate")).containsExactly("over_budget");
  }

  @Test
  void aCancelStopsTheTrialsAndARepeatedStartAddsNothing(Reeve reeve) {
    var bench = new Bench(reeve);
    var hold = new Hold();
    Map<String, Object> request =
        bench.request(reeve.provider().script(say("hello").heldBy(hold)), ONE_TASK + "parallel: 1");
    String key = Names.unique("key");
    String id =
        reeve.api().post("/scorecards", request, "Idempotency-Key", key).expect(202).text("id");
    hold.awaitArrival();

    assertThat(
            reeve.api().post("/scorecards", request, "Idempotency-Key", key).expect(202).text("id"))
        .isEqualTo(id);
    assertThat(
            reeve.api().post("/scorecards/" + id + "/cancel", Map.of()).expect(200).text("status"))
        .isEqualTo("cancelled");

    Wait.until(
        "both runs are stopped",
        () ->
            reeve.api().list("/runs?status=stopped").stream()
                    .filter(run -> run.text("origin").endsWith(id))
                    .count()
                == 2);
    hold.release();
  }

  @Test
  void whatCannotBeTriedIsRefusedAtOnce(Reeve reeve) {
    Map.of(
            Map.of("runtime", "native:openrouter/some/model"), "live_model",
            Map.of("source", "tasks: {a: {prompt: Go.}}"), "invalid_benchmark",
            Map.of("source", "role: nobody\n" + ONE_TASK), "invalid_scenario",
            Map.of("scenario", "any"), "invalid_request")
        .forEach(
            (request, code) -> reeve.api().post("/scorecards", request).expectProblem(400, code));
    assertThat(
            reeve
                .api()
                .post("/scorecards", Map.of("benchmark", "startr"))
                .expectProblem(404, "benchmark_not_found"))
        .contains("starter");
    assertThat(reeve.api().list("/benchmarks"))
        .anyMatch(entry -> entry.text("name").equals("starter") && entry.list("tasks").size() == 6);
  }

  private static Reply solve(Agent agent, Prompt prompt) {
    if (prompt.step() > 0) {
      return say("Done.\n8443");
    }
    String task = String.join("\n", prompt.userTexts());
    return calls(
        agent.shell(
            SOLUTIONS.get(
                SOLUTIONS.keySet().stream().filter(task::contains).findFirst().orElseThrow())));
  }

  private static Reply servedBy(String provider, String text) {
    String fields =
        "\"model\":\"real-model\",\"quantization\":\"fp8\",\"provider\":\"" + provider + "\",";
    return new Reply.Altered(say(text), events -> events.replace("data: {", "data: {" + fields));
  }
}
