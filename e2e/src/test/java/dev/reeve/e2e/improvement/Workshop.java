package dev.reeve.e2e.improvement;

import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Fixtures;
import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.work.UserRepository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** A Reeve whose brain the tests may commit to, with thresholds that two pairs can meet. */
final class Workshop implements AutoCloseable {
  static final String FEW_PAIRS = "policy: {replicates: 1, min-pairs: 2, confidence: 0.6}";

  private static final Pattern SKILL = Pattern.compile("/app/brain/skills/[\\w-]+/SKILL\\.md");
  private static final Pattern GUIDANCE = Pattern.compile("Sow (\\w+ly)\\.");
  private static final Pattern ARTIFACT = Pattern.compile("art_\\w+");

  static final class Shared implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Workshop.class;
    }

    @Override
    public Workshop resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return Fixtures.passing(context, Workshop.class, Workshop::new);
    }
  }

  /**
   * A project, and a role whose model improves, writes fixtures and works. Asked to sow, it answers
   * as a skill tells it to, or else "thickly".
   */
  final class Farm {
    final Script model = reeve.provider().script(this::reply);
    final String role = reeve.role("chat", model);
    final Session first = reeve.session(role).in(UserRepository.create(reeve).path());
    final String project = first.project().orElseThrow();
    volatile Function<String, Map<String, ?>> proposal =
        _ -> Map.of("kind", "none", "summary", "All is well.");
    volatile String rightAnswer = "thinly";
    volatile boolean alwaysLoads;

    Farm() {
      commit("true");
      first.complete("Sow the beans.");
    }

    void reflect(String skill, String guidance) {
      proposal =
          evidence ->
              Map.of(
                  "kind",
                  "reflection",
                  "summary",
                  "Teach sowing.",
                  "skill",
                  Map.of(
                      "name",
                      skill,
                      "description",
                      "For sowing.",
                      "guidance",
                      guidance,
                      "evidence",
                      List.of(evidence)),
                  "lessons",
                  List.of(
                      Map.of(
                          "kind", "tool", "text", "Use a dibber.", "evidence", List.of(evidence))));
    }

    String improve() {
      var wish =
          Map.of(
              "project", project, "role", role, "skillOnly", true, "evidence", List.of(first.id()));
      return reeve.api().post("/improvements", wish).expect(202).text("id");
    }

    String nextAnswer() {
      return new Session(reeve.api(), reeve.session(role).id(), role, first.project())
          .complete("Sow the peas.");
    }

    /** What the latest improver was asked. */
    String briefing() {
      return model.prompts().stream()
          .map(prompt -> String.join("\n", prompt.userTexts()))
          .filter(text -> text.contains("You are asked to improve"))
          .toList()
          .getLast();
    }

    private Reply reply(Prompt prompt) {
      String task = String.join("\n", prompt.userTexts());
      if (task.contains("You are asked to improve")) {
        Matcher evidence = ARTIFACT.matcher(task);
        return say(Json.write(proposal.apply(evidence.find() ? evidence.group() : "")));
      }
      if (task.contains("The evidence follows")) {
        return say(
            Json.write(
                Map.of(
                    "nearTransfer", fixture("Sow the peas.", rightAnswer),
                    "generalisation", fixture("Sow a lawn.", rightAnswer),
                    "negativeControl", fixture("Greet me.", "Hello"))));
      }
      boolean sows = prompt.userTexts().getFirst().startsWith("Sow");
      Matcher skill = SKILL.matcher(prompt.system());
      if (prompt.step() == 0 && (sows || alwaysLoads) && skill.find()) {
        return calls(Call.readFile(skill.group()));
      }
      Matcher told = GUIDANCE.matcher(prompt.system() + prompt.toolResults());
      return say(sows ? told.find() ? told.group(1) : "thickly" : "Hello");
    }
  }

  final Reeve reeve = new Reeve();
  final Path commons = reeve.machine().newDirectory();
  final UserRepository brain = new UserRepository(reeve, reeve.home().resolve("brain"));

  Workshop() {
    reeve.configure("timing: { sweep: 1s }\nsandbox: { writable: ['" + commons + "'] }");
    reeve.up();
    brain.run("git config user.name Owner; git config user.email owner@example.org");
    write("constitution/Evaluation/foundry.yaml", FEW_PAIRS);
  }

  Farm farm() {
    return new Farm();
  }

  void write(String path, String text) {
    reeve.machine().write(brain.path().resolve(path), text + "\n");
  }

  /** Runs the script in the brain, and commits all that has changed. */
  void commit(String script) {
    brain.run(script + "\ngit add -A; git commit -q --allow-empty -m Own");
  }

  /** The improvement, once it has this field or has ended. */
  Json await(String id, String field) {
    return Wait.forValue(
        id + " has " + field,
        () ->
            Optional.of(reeve.api().get("/improvements/" + id).expect(200))
                .filter(it -> it.has(field) || it.has("endedAt")));
  }

  Json awaitEnd(String id, String status, String code) {
    Json ended = await(id, "endedAt");
    assertThat(ended.text("status") + " " + (ended.has("code") ? ended.text("code") : ""))
        .as(ended.toString())
        .isEqualTo(status + " " + code);
    return ended;
  }

  @Override
  public void close() throws IOException {
    reeve.close();
  }

  private static Map<String, String> fixture(String prompt, String answer) {
    return Map.of(
        "prompt", prompt, "check", "grep -q " + answer + " \"$REEVE_ANSWER\" # hidden-check");
  }
}
