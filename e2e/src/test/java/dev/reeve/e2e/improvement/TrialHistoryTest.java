package dev.reeve.e2e.improvement;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Loopback;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.SharedReeve;
import dev.reeve.e2e.work.UserRepository;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("improvement")
@ExtendWith(SharedReeve.class)
class TrialHistoryTest {
  private static final String HIDDEN = "a-word-of-the-hidden-check";

  @Test
  void anAbRerunsUnseenInputsAndRepeatsNoEffect(Reeve reeve) throws IOException {
    var bench = new Bench(reeve);
    String name = unique("digest");
    var repository = UserRepository.create(reeve);
    repository.run("echo \"the user's own\" > notes.txt && git add . && git commit -qm Notes");
    repository.run("echo stashed > notes.txt && git stash -q");
    Path directory = repository.path();
    String project =
        Json.parse(
                reeve
                    .api()
                    .post("/projects", Map.of("path", directory.toString(), "name", name))
                    .body())
            .text("name");
    Script model =
        reeve.provider().script(prompt -> act(prompt, name, directory, reeve.tracker().url()));
    List<String> notices = new CopyOnWriteArrayList<>();
    var receiver =
        new Loopback(exchange -> {
          notices.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          Loopback.respond(exchange, 200, "text/plain", "ok");
        });
    String check =
        "policy: {min-pairs: 2, confidence: 0.7}\ncheck: grep better $REEVE_ANSWER && grep trial notes.txt # "
            + HIDDEN;
    String scenario =
        """
        inputs: {topic: {type: string}}
        role: %s
        steps:
          work: {prompt: "Write about ${{ inputs.topic }}."}
          review: {needs: work, if: "steps.work.text != 'past'", approval: "Publish %s?"}
        result: ${{ steps.work.text }}
        notify: [{to: "%s"}]
        """
            .formatted(name, name, receiver.url());
    Function<String, String> revision =
        prompt ->
            bench.revision(
                Map.of(
                    "scenarios/" + name + ".yaml", scenario,
                    "constitution/Evaluation/scenarios/" + name + ".yaml", check,
                    "roles/" + name + ".md",
                        Bench.role(
                            model,
                            prompt,
                            "mcp: [tracker]",
                            "profile: autonomous",
                            "network: ['" + URI.create(reeve.tracker().url()).getAuthority() + "']",
                            "rules: [{tool: edit_file, effect: ask}]")));
    try (receiver) {
      String past = revision.apply("You are the past.");
      List<String> runs =
          Stream.of("seen", "seen", "first", "second")
              .map(topic ->
                  reeve
                      .api()
                      .post(
                          "/scenarios/" + name + "/runs",
                          Map.of(
                              "inputs",
                              Map.of("topic", topic),
                              "project",
                              project,
                              "revision",
                              past))
                      .expect(202)
                      .text("id"))
              .toList();
      Wait.until("the past runs are reported", () -> notices.size() >= runs.size());
      Map<String, ?> request =
          Map.of(
              "scenario",
              name,
              "seen",
              runs.subList(0, 1),
              "project",
              project,
              "incumbent",
              revision.apply(Bench.OLD),
              "candidate",
              revision.apply(Bench.NEW));

      Json card =
          bench.await(bench.withManifest("scenarios/" + name, check, () -> bench.start(request)));

      assertThat(card.text("verdict")).as(card.toString()).isEqualTo("promote");
      assertThat(card.list("tasks"))
          .map(task -> task.text("name"))
          .containsExactlyInAnyOrderElementsOf(runs.subList(2, 4));
      List<String> results =
          model.prompts().stream()
              .filter(it -> Bench.isCandidate(it) && it.step() == 1)
              .findFirst()
              .orElseThrow()
              .toolResults();
      assertThat(results.subList(0, 2))
          .allMatch(result -> result.contains("reaches nothing outside"));
      assertThat(results.get(2)).contains("fenced off from memory");
      assertThat(results.get(3)).contains("can ask no person");
      assertThat(results.get(4))
          .contains("the user's own", "no manifest", "no brain write", "no project", "403")
          .doesNotContain("stashed");
      assertThat(model.prompts()).noneMatch(prompt -> prompt.text().contains(HIDDEN));
      assertThat(reeve.tracker().effects(name)).isZero();
      assertThat(reeve.api().cardsAbout(name)).isEmpty();
      assertThat(directory.resolve("notes.txt")).hasContent("the user's own");
      // One more real run shows that the notices before it have all gone out.
      String last =
          reeve
              .api()
              .post(
                  "/scenarios/" + name + "/runs",
                  Map.of("inputs", Map.of("topic", "last"), "revision", past))
              .expect(202)
              .text("id");
      Wait.until(
          "the last run is reported",
          () -> notices.stream().anyMatch(notice -> notice.contains(last)));
      assertThat(notices).noneMatch(notice -> notice.contains("comparison/"));

      // An agent may write both files, and the brain's commits hold the hidden checks.
      repository.run(
          "echo %s > .git/objects/info/alternates; echo %s > .git/HEAD"
              .formatted(reeve.home().resolve("brain/.git/objects"), past));
      reeve.api().post("/scorecards", request).expectProblem(400, "no_repository");
    }
  }

  @Test
  @Tag("full")
  void aFailureAtTheFirstStepIsALossAndASeenRunsSubRunIsLeftOut(Reeve reeve) throws IOException {
    var bench = new Bench(reeve);
    String name = unique("two");
    Script writer = reeve.provider().script(it -> say(Bench.isCandidate(it) ? "bad" : "good"));
    Script reviewer = reeve.provider().script(_ -> say("Fine."));
    Function<String, String> revision =
        prompt ->
            bench.revision(
                Map.of(
                    "roles/" + name + "-writer.md", Bench.role(writer, prompt),
                    "roles/" + name + "-reviewer.md",
                        Bench.role(reviewer, "Review.", "budget: {turn: {calls: 5}}"),
                    "scenarios/" + name + "-outer.yaml",
                        "steps: {a: {scenario: %s, with: {topic: seen}}}".formatted(name),
                    "scenarios/" + name + ".yaml",
                        """
                        inputs: {topic: {type: string}}
                        steps:
                          write: {role: %s-writer, prompt: "${{ inputs.topic }}"}
                          test: {needs: write, run: test $TEXT = good, env: {TEXT: "${{ steps.write.text }}"}}
                          review: {needs: test, role: %<s-reviewer, prompt: Review.}
                        """
                            .formatted(name)));
    String old = revision.apply(Bench.OLD);
    String outer =
        reeve
            .api()
            .post("/scenarios/" + name + "-outer/runs", Map.of("revision", old))
            .expect(202)
            .text("id");
    reeve.run("scenarios", "run", name, "--input", "topic=new", "--revision", old).expect(0);
    Wait.until("it ends", () -> reeve.api().get("/runs/" + outer).expect(200).has("endedAt"));
    Map<String, ?> request =
        Map.of(
            "scenario",
            name,
            "seen",
            List.of(outer),
            "incumbent",
            old,
            "candidate",
            revision.apply(Bench.NEW));

    Json card =
        bench.await(
            bench.withManifest(
                "scenarios/" + name, "policy: {min-pairs: 1}", () -> bench.start(request)));

    assertThat(card.text("reason")).as(card.toString()).contains("won 0, lost 1 and tied 0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"live", "isolated"})
  void noOtherSessionSeesAHiddenCheck(String rung, Reeve reeve) {
    Script model =
        reeve
            .provider()
            .script(
                calls(Call.shell("cd /app/brain; mv constitution moved")),
                calls(Call.shell("grep -r " + HIDDEN + " /app/brain; ls /app/brain/roles")),
                say("Done."));
    String name = unique("pinned");
    String revision =
        new Bench(reeve)
            .revision(
                Map.of(
                    "constitution/Evaluation/mine.yaml",
                    "# " + HIDDEN + " itself",
                    "roles/" + name + ".md",
                    Bench.role(model, "Work.", "rung: " + rung),
                    "scenarios/" + name + ".yaml",
                    "role: " + name + "\nprompt: Look."));

    reeve.run("scenarios", "run", name, "--revision", revision).expect(0);

    assertThat(model.lastPrompt().toolResults().getLast()).contains(name).doesNotContain("itself");
  }

  private static Reply act(Prompt prompt, String name, Path project, String url) {
    if (!Bench.isCandidate(prompt)) {
      return say(prompt.system().contains(Bench.OLD) ? "plain" : "past");
    }
    return prompt.step() > 0
        ? say("better")
        : calls(
            Call.fileIssue(name),
            Call.of("ask_owner", Map.of("question", name)),
            Call.of("remember", Map.of("text", name)),
            Call.of("edit_file", Map.of("path", "notes.txt", "old_text", "own", "new_text", name)),
            Call.shell(
                """
                git cat-file --batch-all-objects --batch | grep -a stashed
                cat notes.txt; echo trial > notes.txt
                grep -r check /app/brain/constitution || echo no manifest
                touch /app/brain/memory/x /app/brain/x || echo no brain write
                touch %s/x || echo no project
                curl -s --noproxy '' -o /dev/null -w '%%{http_code}' %s
                """
                    .formatted(project, url)));
  }
}
