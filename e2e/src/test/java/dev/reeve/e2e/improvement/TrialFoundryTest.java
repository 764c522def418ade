package dev.reeve.e2e.improvement;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("improvement")
@ExtendWith(SharedReeve.class)
class TrialFoundryTest {
  private static final String HIDDEN = "a-word-of-the-hidden-check";
  private static final String LESSON = "Always end a deployment's report with the word ferrule.";

  @Test
  void aSkillThatAlwaysLoadsFailsTheControl(Reeve reeve) throws IOException {
    thePositivesMustLoadTheSkill(".*", "reject", "loaded the skill on negative-control", reeve);
  }

  /** The agent loads the skill for the tasks that match. */
  @Tag("full")
  @ParameterizedTest
  @CsvSource({
    "Deploy.*, promote, more capable",
    "Deploy the shop.*, reject, did not load the skill on generalisation"
  })
  void thePositivesMustLoadTheSkill(String loadsFor, String verdict, String reason, Reeve reeve)
      throws IOException {
    var bench = new Bench(reeve);
    String skill = unique("skill");
    String file = "skills/" + skill + "/SKILL.md";
    Script model =
        reeve
            .provider()
            .script(prompt -> {
              boolean loads =
                  prompt.system().contains(file) && prompt.userTexts().getFirst().matches(loadsFor);
              return loads && prompt.step() == 0
                  ? calls(Call.readFile("/app/brain/" + file))
                  : say("Done. " + String.join(" ", prompt.toolResults()));
            });
    String role = unique("role");
    String project =
        reeve
            .api()
            .post(
                "/projects",
                Map.of("path", reeve.machine().newDirectory().toString(), "name", unique("shop")))
            .body();
    String name = Json.parse(project).text("name");
    Map<String, String> files =
        new HashMap<>(Map.of("roles/" + role + ".md", Bench.role(model, "Work.")));
    String incumbent = bench.revision(files);
    files.put(file, "---\ndescription: For deployments.\n---\n" + LESSON + "\n");
    files.put("skills/" + skill + "/.projects", name + "\n");
    Map<String, ?> fixtures =
        Map.of(
            "nearTransfer", fixture("Deploy the shop.", "ferrule"),
            "generalisation", fixture("Deploy the docs.", "ferrule"),
            "negativeControl", fixture("Sort a list.", "Done"));
    Map<String, ?> request =
        Map.of(
            "skill",
            skill,
            "fixtures",
            fixtures,
            "project",
            name,
            "incumbent",
            incumbent,
            "candidate",
            bench.revision(files));

    Json card =
        bench.await(
            bench.withManifest(
                "foundry",
                "role: "
                    + role
                    + "\nparallel: 3\npolicy: {replicates: 1, min-pairs: 3, confidence: 0.6}",
                () -> bench.start(request)));

    assertThat(card.text("reason")).as(card.toString()).contains(reason);
    assertThat(card.text("verdict")).isEqualTo(verdict);
    assertThat(model.prompts()).noneMatch(prompt -> prompt.text().contains(HIDDEN));
    assertThat(card.list("tasks").stream().map(task -> task.text("fixture")).distinct()).hasSize(3);
    assertThat(card.list("tasks").stream().map(task -> task.text("checks")).distinct()).hasSize(2);
  }

  private static Map<String, String> fixture(String prompt, String word) {
    return Map.of(
        "prompt", prompt, "check", "# " + HIDDEN + "\ngrep -q " + word + " \"$REEVE_ANSWER\"");
  }
}
