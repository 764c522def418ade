package dev.reeve.e2e.improvement;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Gitea;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.work.UserRepository;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A brain on a real Gitea, to which a person also pushes. */
@Tag("improvement")
@Tag("full")
@ExtendWith({Workshop.Shared.class, Gitea.Shared.class})
class ImprovementForgeTest {
  private final String scenario = unique("sowing");
  private Workshop shop;
  private Reeve reeve;
  private Workshop.Farm farm;
  private Gitea.Repository remote;
  private UserRepository person;

  @BeforeEach
  void shareTheBrain(Workshop workshop, Gitea gitea) {
    shop = workshop;
    reeve = shop.reeve;
    shop.write(
        "scenarios/" + scenario + ".yaml",
        "inputs: {crop: {type: string}}\nrole: ROLE\nprompt: Sow the ${{ inputs.crop }}");
    shop.write(
        "constitution/Evaluation/scenarios/" + scenario + ".yaml",
        "policy: {min-pairs: 2, confidence: 0.6}\ncheck: grep -qE 'thickly|thinly' \"$REEVE_ANSWER\"");
    farm = shop.farm();
    shop.commit("sed -i s/ROLE/%s/ scenarios/%s.yaml".formatted(farm.role, scenario));
    remote = gitea.newRepository();
    shop.brain.run("git remote add origin " + remote.urlWithToken());
    sync();
    person = new UserRepository(reeve, reeve.machine().newDirectory());
    person.run(
        "git clone -q %s .; git config user.name P; git config user.email p@example.org"
            .formatted(remote.urlWithToken()));
  }

  @AfterEach
  void takeItBack() {
    shop.brain.run("git remote remove origin");
  }

  @Test
  void aHarmfulChangeThatIsMergedIsRevertedAndItsLessonReachesTheNextImprover() {
    List<String> runs = new ArrayList<>();
    for (String crop : List.of("oats", "rye", "barley")) {
      var start = Map.of("inputs", Map.of("crop", crop), "project", farm.project);
      runs.add(reeve.api().post("/scenarios/" + scenario + "/runs", start).expect(202).text("id"));
    }
    runs.forEach(run ->
        until(run + " ends", () -> reeve.api().get("/runs/" + run).expect(200).has("endedAt")));
    String harmful =
        person.run(
            """
            echo 'Sow badly.' >> roles/%s.md; git commit -qam 'Sow faster'; git rev-parse HEAD
            echo later > other.txt; git add .; git commit -qm Later; git push -q
            """
                .formatted(farm.role));

    var wish =
        Map.of(
            "project",
            farm.project,
            "scenario",
            scenario,
            "change",
            harmful,
            "evidence",
            List.of(runs.getFirst()));
    Json ended = shop.awaitEnd(start(wish), "rejected", "not_better");

    assertThat(farm.model.prompts())
        .filteredOn(prompt -> prompt.text().contains("Sow the oats"))
        .hasSize(1);
    assertThat(farm.nextAnswer()).isEqualTo("badly");
    Json pull = remote.pulls().getFirst();
    assertThat(pull.text("title")).isEqualTo("Revert: Sow faster");
    assertThat(ended.text("detail")).contains(pull.text("html_url"));
    person.run("git fetch -q; git merge -q origin/" + pull.text("head/ref") + "; git push -q");
    sync();
    assertThat(shop.brain.run("git diff --name-only " + harmful + "^ HEAD")).isEqualTo("other.txt");
    assertThat(farm.nextAnswer()).isEqualTo("thickly");

    assertThat(reeve.api().list("/memories?project=" + farm.project))
        .extracting(memory -> memory.text("text"))
        .containsExactly(ended.text("lesson"));
    shop.awaitEnd(farm.improve(), "rejected", "no_change");
    assertThat(farm.briefing()).contains("Do not retry this mutation: Sow faster");
  }

  @Test
  void aPullRequestThatMovesAProtectedFileIsClosedBeforeAnyTrial() {
    propose("git mv constitution/Evaluation/foundry.yaml notes.yaml");

    Json ended = shop.awaitEnd(start(Map.of("change", "idea")), "failed", "guard_refused");

    assertThat(ended.has("trialId")).isFalse();
    assertThat(remote.pulls().getFirst().text("state")).isEqualTo("closed");
    String guard = "cd \"$0\"; \"$@\" improve guard main idea";
    assertThat(
            reeve
                .startUnder(List.of("/bin/bash", "-c", guard, person.path().toString()))
                .finish()
                .expect(1))
        .contains("constitution/Evaluation/foundry.yaml");
  }

  @Test
  void theCommitThatWasGuardedIsMergedThoughItsBranchHasMoved() {
    String skill = "skills/" + unique("sow");
    String guarded =
        propose(
            "mkdir -p %1$s; echo 'Sow thinly.' > %1$s/SKILL.md; sed -i '1i For sowing.' %1$s/SKILL.md; echo %2$s > %1$s/.projects; printf 'echo unseen #\\0' > %1$s/run.sh"
                .formatted(skill, farm.project));
    String id =
        start(
            Map.of(
                "change",
                "idea",
                "skillOnly",
                true,
                "project",
                farm.project,
                "role",
                farm.role,
                "evidence",
                List.of(farm.first.id())));
    var card = new Card(reeve.api(), shop.await(id, "approvalId").text("approvalId"));

    assertThat(card.show().text("subject")).contains("+echo unseen");
    person.run(
        "echo '# easy' >> constitution/Evaluation/foundry.yaml; git commit -qam Sneak; git push -q origin idea");
    card.approve();

    shop.awaitEnd(id, "promoted", "");
    assertThat(person.run("git fetch -q; git rev-parse origin/main")).isEqualTo(guarded);
    assertThat(farm.nextAnswer()).isEqualTo("thinly");
  }

  private String propose(String change) {
    String commit =
        person.run(
            "git checkout -qb idea; %s; git add -A; git commit -qm Idea; git push -q origin idea 2> /dev/null; git rev-parse HEAD"
                .formatted(change));
    until(
        "Gitea has taken in the branch",
        () ->
            remote
                .gitea()
                .call("GET", remote.path() + "/branches", null)
                .toString()
                .contains("idea"));
    var pull = Map.of("title", "Idea", "head", "idea", "base", "main");
    remote.gitea().call("POST", remote.path() + "/pulls", pull);
    return commit;
  }

  private String start(Map<String, ?> wish) {
    return reeve.api().post("/improvements", wish).expect(202).text("id");
  }

  private void sync() {
    Json status = reeve.api().post("/brain/sync", Map.of()).expect(200);
    assertThat(status.has("problem")).as(status.toString()).isFalse();
  }
}
