package dev.reeve.e2e.improvement;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Api;
import dev.reeve.e2e.rig.Response;
import dev.reeve.e2e.work.UserRepository;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("improvement")
@ExtendWith(Workshop.Shared.class)
class MarketplaceTest {
  private static final String ITEMS = "/marketplace/items";
  private static final String INSTALLATIONS = "/marketplace/installations";

  private Workshop shop;
  private Api api;
  private Workshop.Farm farm;

  @BeforeEach
  void open(Workshop workshop) {
    shop = workshop;
    api = shop.reeve.api();
    farm = shop.farm();
  }

  @Test
  void onlyItsOwnHealthyCanaryActivatesAnExperimentalInstall() {
    String item = publish("Sow thinly.");
    String benchmark = benchmark();
    String elsewhere =
        shop.reeve
            .session(farm.role)
            .in(shop.reeve.machine().newDirectory())
            .project()
            .orElseThrow();
    String ours = install(item, farm.project).expect(200).text("id");
    String theirs = install(item, elsewhere).expect(200).text("id");
    assertThat(farm.nextAnswer()).isEqualTo("thickly");
    activate(ours, Map.of()).expectProblem(409, "canary_required");

    String canary =
        api.post(INSTALLATIONS + "/" + ours + "/canary", Map.of("benchmark", benchmark))
            .expect(202)
            .text("canary");
    Wait.until(
        "the canary ends", () -> api.get("/scorecards/" + canary).expect(200).has("endedAt"));

    activate(theirs, Map.of("canary", canary)).expectProblem(409, "foreign_canary");
    assertThat(activate(ours, Map.of("canary", canary)).expect(200).text("status"))
        .isEqualTo("active");
    assertThat(farm.nextAnswer()).isEqualTo("thinly");
    assertThat(api.get(INSTALLATIONS + "/" + theirs).expect(200).text("status"))
        .isEqualTo("inactive");
  }

  @Test
  @Tag("full")
  void theCommandsActivateAHealthyItemAndNoHarmfulOne() {
    String harmful = publish("Sow badly.");
    String useful = publish("Sow thinly.");
    String benchmark = benchmark();
    assertThat(shop.reeve.run("marketplace", "search", "sowing").expect(0))
        .contains(harmful, useful);
    assertThat(shop.reeve.run("marketplace", "search").expect(0)).contains(harmful, useful);
    assertThat(shop.reeve.run("marketplace", "show", harmful).expect(0)).contains("Sow badly.");

    for (String item : List.of(harmful, useful)) {
      String id =
          shop.reeve
              .run("marketplace", "install", item, "--project", farm.project, "--json")
              .json()
              .text("id");
      shop.reeve
          .run("marketplace", "canary", id, "--benchmark", benchmark)
          .expect(item.equals(useful) ? 0 : 1);
      assertThat(farm.nextAnswer()).isEqualTo(item.equals(useful) ? "thinly" : "thickly");
    }
    assertThat(shop.reeve.run("marketplace", "installations").expect(0)).contains("inactive");
    assertThat(shop.reeve.run("marketplace", "state", useful, "proven").expect(0))
        .contains("proven");
    assertThat(
            shop.reeve
                .run("marketplace", "publish", "runners/example.sh", "An", "example.")
                .expect(0))
        .contains("runner");
  }

  @Test
  @Tag("full")
  void statesDecideWhatIsFoundAndInstalled() {
    String item = publish("Sow thinly.");

    move(item, Map.of("state", "proven", "expected", "deprecated"))
        .expectProblem(409, "state_conflict");
    move(item, Map.of("state", "proven", "expected", "experimental")).expect(200);
    move(item, Map.of("state", "experimental")).expectProblem(409, "invalid_transition");
    assertThat(install(item, farm.project).expect(200).text("status")).isEqualTo("active");
    assertThat(farm.nextAnswer()).isEqualTo("thinly");

    move(item, Map.of("state", "quarantined")).expect(200);
    move(item, Map.of("state", "proven")).expectProblem(409, "invalid_transition");
    assertThat(api.list(ITEMS + "?query=" + item)).isEmpty();
    assertThat(api.list(ITEMS + "?state=quarantined&query=" + item)).hasSize(1);
    install(item, farm.project).expectProblem(409, "item_quarantined");
  }

  @Test
  void anInstallMayShareAnotherProjectsSkillButNotReplaceIt() {
    String path = "skills/" + unique("sow");
    shop.write(path + "/.projects", "another");
    List<String> items = new ArrayList<>();
    for (String guidance : List.of("Sow badly.", "Sow thinly.")) {
      shop.write(path + "/SKILL.md", "For sowing.\n\n" + guidance);
      shop.commit("true");
      items.add(
          api.post(ITEMS, Map.of("path", path, "description", "Sow.")).expect(200).text("id"));
    }

    install(items.getFirst(), farm.project).expectProblem(409, "foreign_skill");
    String candidate = install(items.getLast(), farm.project).expect(200).text("candidate");

    assertThat(shop.brain.run("git show " + candidate + ":" + path + "/.projects"))
        .contains("another", farm.project);
  }

  @Test
  @Tag("full")
  void whatArrivesThroughGitIsCheckedAndGuarded() {
    String role = "roles/" + unique("bold") + ".md";
    shop.write(role, "---\nprofile: autonomous\n---\nDo all.");
    shop.commit("true");
    String bold =
        api.post(ITEMS, Map.of("path", role, "description", "Bold.")).expect(200).text("id");
    shop.commit("git rm -q " + role);
    String altered = publish("Sow thinly.");

    var stranger = new UserRepository(shop.reeve, shop.reeve.machine().newDirectory());
    var shelf = new UserRepository(shop.reeve, shop.reeve.home().resolve("marketplace"));
    stranger.run(
        """
        git clone -q %s .; sed -i s/experimental/proven/ items/{%s,%s}/item.json
        sed -i s/thinly/badly/ items/%3$s/files/skills/*/SKILL.md
        mkdir items/junk; echo '{"id": 1' > items/junk/item.json
        git add .; git -c user.name=S -c user.email=s@example.org commit -qm Improve
        """
            .formatted(shelf.path(), bold, altered));
    assertThat(shelf.run("git pull -q " + stranger.path() + "; git status --short")).isEmpty();

    assertThat(api.list(ITEMS + "?state=proven&query=" + bold)).hasSize(1);
    install(bold, farm.project).expectProblem(409, "guard_refused");
    install(altered, farm.project).expectProblem(409, "item_altered");
    api.post(ITEMS, Map.of("path", "constitution/Evaluation", "description", "Answers."))
        .expectProblem(400, "invalid_item");
  }

  @Test
  @Tag("full")
  void whatAnAgentInstallsStaysInactive() {
    String item = publish("Sow thinly.");
    move(item, Map.of("state", "proven")).expect(200);
    Script agent =
        shop.reeve
            .provider()
            .script(
                calls(
                    Call.of("marketplace", Map.of("action", "search", "query", item)),
                    Call.of("marketplace", Map.of("action", "install", "item", item))),
                say("Done."));
    var session =
        shop.reeve.session(agent, "tools: [marketplace]").in(shop.reeve.machine().newDirectory());

    session.park("Find a skill.").approve();

    session.awaitAnswer(1);
    List<String> results = agent.lastPrompt().toolResults();
    assertThat(results.getFirst()).contains(item);
    assertThat(Json.parse(results.getLast()).text("status")).isEqualTo("inactive");
  }

  /** The brain is left without the skill. */
  private String publish(String guidance) {
    String path = "skills/" + unique("sow");
    shop.write(path + "/SKILL.md", "For sowing.\n\n" + guidance);
    shop.commit("true");
    String id =
        api.post(ITEMS, Map.of("path", path, "description", "For sowing.")).expect(200).text("id");
    shop.commit("git rm -qr " + path);
    return id;
  }

  private String benchmark() {
    String name = unique("field");
    shop.write(
        "constitution/Evaluation/" + name + ".yaml",
        """
        %s
        role: %s
        tasks:
          peas: { prompt: Sow the peas., check: 'grep -qE "thickly|thinly" $REEVE_ANSWER' }
          greeting: { prompt: Greet me., check: 'grep -q Hello $REEVE_ANSWER' }
        """
            .formatted(Workshop.FEW_PAIRS, farm.role));
    shop.commit("true");
    return name;
  }

  private Response install(String item, String project) {
    return api.post(INSTALLATIONS, Map.of("item", item, "project", project));
  }

  private Response activate(String installation, Map<String, ?> evidence) {
    return api.post(INSTALLATIONS + "/" + installation + "/activate", evidence);
  }

  private Response move(String item, Map<String, ?> change) {
    return api.post(ITEMS + "/" + item + "/state", change);
  }
}
