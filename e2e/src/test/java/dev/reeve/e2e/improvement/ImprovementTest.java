package dev.reeve.e2e.improvement;

import static dev.reeve.e2e.base.Names.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.orchestration.Temporal;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** From evidence, through the foundry, to a skill that is used or is not. */
@Tag("improvement")
@ExtendWith(Workshop.Shared.class)
class ImprovementTest {
  @Test
  void aUsefulSkillIsPromotedAndUsedByTheNextSession(Workshop shop) throws IOException {
    Reeve reeve = shop.reeve;
    Workshop.Farm farm = shop.farm();
    String skill = unique("sow");
    farm.reflect(skill, "Sow thinly.");

    String id =
        reeve
            .run(
                "improve",
                "start",
                "--json",
                "--skill-only",
                "--project",
                farm.project,
                "--role",
                farm.role,
                "--evidence",
                farm.first.id(),
                "Waste",
                "less")
            .json()
            .text("id");
    Json waiting = shop.await(id, "approvalId");
    assertThat(waiting.text("status")).as(waiting.toString()).isEqualTo("activating");
    var card = new Card(reeve.api(), waiting.text("approvalId"));
    assertThat(card.show().text("subject")).contains(waiting.text("candidate"), "+Sow thinly.");
    assertThat(farm.nextAnswer()).isEqualTo("thickly");
    card.approve();

    shop.awaitEnd(id, "promoted", "");
    assertThat(shop.brain.run("git rev-parse HEAD")).isEqualTo(waiting.text("candidate"));
    assertThat(farm.nextAnswer()).isEqualTo("thinly");
    assertThat(shop.brain.run("cd skills/" + skill + "; cat SKILL.md .projects"))
        .contains(farm.first.id(), waiting.text("proposal"), waiting.text("digest"))
        .contains("Use a dibber.", farm.project);
    assertThat(farm.briefing()).contains("Waste less", "Sow the beans.");
    assertThat(farm.model.prompts()).noneMatch(prompt -> prompt.text().contains("hidden-check"));
    assertThat(Temporal.embeddedIn(reeve).payloadsOf("improvement/" + id, "improvement.json"))
        .isNotEmpty()
        .noneMatch(payload -> payload.matches("(?is).*(sow|waste).*"));

    String trial =
        reeve.api().list("/sessions").stream()
            .map(it -> it.text("id"))
            .filter(it -> it.startsWith("run_"))
            .findFirst()
            .orElseThrow();
    for (String heldOut : List.of(trial, id + ".fixtures")) {
      reeve
          .api()
          .post("/improvements", Map.of("evidence", List.of(heldOut)))
          .expectProblem(400, "held_out");
    }

    farm.reflect(skill, "  Sow   thinly.\n");
    assertThat(shop.awaitEnd(farm.improve(), "rejected", "already_known").has("trialId")).isFalse();
  }

  @Test
  @Tag("full")
  void aSkillThatAlwaysLoadsFailsTheControl(Workshop shop) {
    Workshop.Farm farm = shop.farm();
    farm.reflect(unique("sow"), "Sow thinly.");
    farm.alwaysLoads = true;

    Json ended = shop.awaitEnd(farm.improve(), "rejected", "not_better");

    assertThat(ended.text("detail")).containsIgnoringCase("control");
    assertThat(farm.nextAnswer()).isEqualTo("thickly");
  }

  @Test
  @Tag("full")
  void aHarmfulSkillIsRejectedAndNotTriedAgain(Workshop shop) {
    Workshop.Farm farm = shop.farm();
    farm.reflect(unique("sow"), "Sow badly.");
    farm.rightAnswer = "thickly";

    Json ended = shop.awaitEnd(farm.improve(), "rejected", "not_better");

    assertThat(farm.nextAnswer()).isEqualTo("thickly");
    assertThat(shop.awaitEnd(farm.improve(), "rejected", "already_tried").has("trialId")).isFalse();
    assertThat(farm.briefing()).contains(ended.text("lesson"));
  }

  @Test
  void noChangeAndARefusedChangeGetNoTrial(Workshop shop) {
    Workshop.Farm farm = shop.farm();
    assertThat(shop.awaitEnd(farm.improve(), "rejected", "no_change").has("trialId")).isFalse();

    Map.of(
            "constitution/Evaluation/foundry.yaml",
            "guard_refused",
            "roles/" + farm.role + ".md",
            "guard_refused",
            "skills/../roles/x.md",
            "invalid_path",
            "skills/" + "\uD83C\uDF31".repeat(70) + "/SKILL.md",
            "invalid_path",
            "runners/new.sh",
            "out_of_scope")
        .forEach((path, code) -> {
          var file = Map.of("path", path, "content", "---\nprofile: autonomous\n---\nAll.");
          farm.proposal = _ -> Map.of("kind", "change", "summary", "More.", "files", List.of(file));
          assertThat(shop.awaitEnd(farm.improve(), "failed", code).has("trialId")).isFalse();
        });
  }

  @Test
  @Tag("full")
  void activationFailsIfTheBrainHasMovedAndACancelWithdrawsTheCard(Workshop shop) {
    Reeve reeve = shop.reeve;
    Workshop.Farm farm = shop.farm();
    farm.reflect(unique("sow"), "Sow thinly.");
    String late = farm.improve();
    String unwanted = farm.improve();
    var card = new Card(reeve.api(), shop.await(late, "approvalId").text("approvalId"));
    var withdrawn = new Card(reeve.api(), shop.await(unwanted, "approvalId").text("approvalId"));

    assertThat(reeve.run("improve", "cancel", unwanted).expect(0)).contains("cancelled");
    shop.commit("echo Carefully. >> roles/default.md");
    card.approve();

    shop.awaitEnd(late, "failed", "revision_conflict");
    assertThat(withdrawn.status()).isEqualTo("withdrawn");
    assertThat(farm.nextAnswer()).isEqualTo("thickly");
    assertThat(reeve.run("improve", "list", "--project", farm.project).expect(0))
        .contains(late, unwanted);
    assertThat(reeve.run("improve", "show", late).expect(0)).contains("The brain has moved");
  }

  @Test
  @Tag("full")
  void aBenchmarkThatNamesNoRoleTriesThatOfTheImprovement(Workshop shop) {
    Workshop.Farm farm = shop.farm();
    String benchmark = unique("field");
    shop.write(
        "constitution/Evaluation/" + benchmark + ".yaml",
        """
        policy: {replicates: 2, min-pairs: 2, confidence: 0.6}
        tasks: {peas: {prompt: Sow the peas., check: grep thinly $REEVE_ANSWER}}
        """);
    shop.commit("true");
    String role = "roles/" + farm.role + ".md";
    var file = Map.of("path", role, "content", shop.brain.run("cat " + role) + "\nSow thinly.");
    farm.proposal = _ -> Map.of("kind", "change", "summary", "Thin.", "files", List.of(file));

    String id =
        shop.reeve
            .run(
                "improve",
                "start",
                "--json",
                "--role",
                farm.role,
                "--benchmark",
                benchmark,
                "--evidence",
                farm.first.id())
            .json()
            .text("id");

    new Card(shop.reeve.api(), shop.await(id, "approvalId").text("approvalId")).approve();
    shop.awaitEnd(id, "promoted", "");
    assertThat(farm.nextAnswer()).isEqualTo("thinly");
  }

  @Test
  @Tag("full")
  void aPinnedProjectMovesAlone(Workshop shop) {
    Workshop.Farm farm = shop.farm();
    String head = shop.brain.run("git rev-parse HEAD");
    shop.reeve.api().post("/projects/" + farm.project + "/pin", Map.of()).expect(200);
    farm.reflect(unique("sow"), "Sow thinly.");

    String id = farm.improve();
    new Card(shop.reeve.api(), shop.await(id, "approvalId").text("approvalId")).approve();

    shop.awaitEnd(id, "promoted", "");
    assertThat(farm.nextAnswer()).isEqualTo("thinly");
    assertThat(shop.brain.run("git rev-parse HEAD")).isEqualTo(head);
  }

  @Test
  void withoutAForgeARevertIsACardAndItsLessonReachesTheNextImprover(Workshop shop) {
    Workshop.Farm farm = shop.farm();
    farm.rightAnswer = "thickly";
    String skill = "skills/" + unique("sow");
    shop.write(skill + "/SKILL.md", "For sowing.\n\nSow badly.");
    shop.write(skill + "/.projects", farm.project);
    shop.commit("true");
    var wish =
        Map.of(
            "change",
            shop.brain.run("git rev-parse HEAD"),
            "skillOnly",
            true,
            "project",
            farm.project,
            "role",
            farm.role,
            "evidence",
            List.of(farm.first.id()));

    String id = shop.reeve.api().post("/improvements", wish).expect(202).text("id");
    var card = new Card(shop.reeve.api(), shop.await(id, "approvalId").text("approvalId"));
    assertThat(card.show().text("subject")).contains("-Sow badly.");
    card.approve();

    shop.awaitEnd(id, "rejected", "not_better");
    assertThat(farm.nextAnswer()).isEqualTo("thickly");
    shop.reeve.api().post("/improvements", wish).expectProblem(409, "change_undone");
    shop.awaitEnd(farm.improve(), "rejected", "no_change");
    assertThat(farm.briefing()).contains("Do not retry this mutation", skill);
  }

  @Test
  @Tag("full")
  void aKillLosesNothingAndAsksNoChildAgain() throws IOException {
    try (var shop = new Workshop()) {
      Workshop.Farm farm = shop.farm();
      farm.reflect(unique("sow"), "Sow thinly.");
      String id = farm.improve();
      shop.await(id, "trialId");

      shop.reeve.server().process().destroyForcibly();
      shop.reeve.server().process().onExit().join();
      shop.reeve.up();
      new Card(shop.reeve.api(), shop.await(id, "approvalId").text("approvalId")).approve();

      shop.awaitEnd(id, "promoted", "");
      assertThat(farm.nextAnswer()).isEqualTo("thinly");
      assertThat(farm.model.prompts())
          .filteredOn(it -> it.text().contains("The evidence follows"))
          .hasSize(2);
    }
  }
}
