package dev.reeve.e2e.work;

import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Gitea;
import dev.reeve.e2e.outside.MavenRegistry;
import dev.reeve.e2e.outside.NpmRegistry;
import dev.reeve.e2e.outside.Provider;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Machine;
import dev.reeve.e2e.rig.Reeve;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The whole job, on the default role and settings, with the user's toolchains under their home. */
@Tag("work")
@ExtendWith(Gitea.Shared.class)
class OvernightTest {
  /**
   * Copies, laid out as nvm and SDKMAN! do. They find their shared libraries where the originals
   * do.
   */
  private static final String INSTALL_NODE =
      """
      node=~/.nvm/versions/node/v26
      mkdir -p $node/{bin,lib}
      cp -a "$REEVE_TOOLS"/bin/{node,npm} $node/bin
      cp -a "$REEVE_TOOLS/lib/node_modules" $node/lib
      ln -s "$REEVE_TOOLS"/lib/*.so* $node/lib
      """;

  private static final String INSTALL_JAVA =
      """
      sdk=~/.sdkman/candidates
      mkdir -p $sdk/{maven,java}
      cp -aL "$(dirname "$(realpath "$(PATH=$0 command -v mvn)")")/.." $sdk/maven/3
      cp -a "$REEVE_TOOLS/lib/jvm" $sdk/java/25
      ln -s 3 $sdk/maven/current
      ln -s 25 $sdk/java/current
      """;

  private static Reeve reeve;
  private static Machine machine;

  @BeforeAll
  static void setUpTheUser() {
    reeve = new Reeve();
    machine = reeve.machine();
    machine
        .run("/bin/bash", "-ec", INSTALL_NODE + Size.of("", INSTALL_JAVA), System.getenv("PATH"))
        .expect(0);
    Path home = machine.userHome();
    machine.environment().put("JAVA_HOME", home + "/.sdkman/candidates/java/current");
    machine
        .environment()
        .compute(
            "PATH",
            (_, path) ->
                "%1$s/.nvm/versions/node/v26/bin:%1$s/.sdkman/candidates/maven/current/bin:%1$s/.sdkman/candidates/java/current/bin:%2$s"
                    .formatted(home, path));
    machine.environment().put("OPENAI_API_KEY", Reeve.KEY);
    machine.write(
        reeve.home().resolve("reeve.yaml"),
        "providers: { openai: { base-url: '" + reeve.provider().url() + "/v1' } }");
    reeve.up();
  }

  @AfterAll
  static void tearDown() throws IOException {
    reeve.close();
  }

  @Test
  void anNpmProjectIsInstalledFixedTestedAndProposed(Gitea gitea) {
    try (var registry =
        new NpmRegistry().publish("percent", "module.exports = (n, p) => n * p / 100")) {
      machine.write(machine.userHome().resolve(".npmrc"), "registry=" + registry.url());
      Map<String, String> files =
          Map.of(
              ".gitignore", "node_modules\n",
              "package.json",
                  "{\"name\": \"shop\", \"scripts\": {\"test\": \"node test.js\"}, \"dependencies\": {\"percent\": \"1\"}}",
              "total.js", "module.exports = (n, p) => n + require('percent')(n, p)\n",
              "test.js", "require('assert').equal(require('./total')(200, 10), 180)\n");

      twoNights(
          gitea,
          files,
          "command -v node npm && npm install --no-audit && npm test",
          fix("total.js", "n + require", "n - require"));

      assertThat(registry.downloads()).hasSize(1);
    }
  }

  @Test
  @Tag("full")
  void aMavenProjectIsInstalledFixedTestedAndProposed(Gitea gitea) {
    try (var mirror = new MavenRegistry()) {
      machine.write(machine.userHome().resolve(".m2/settings.xml"), mirror.settings());
      Map<String, String> files =
          Map.of(
              ".gitignore", "target\n",
              "pom.xml", MavenRegistry.pom("shop"),
              "src/main/java/Total.java",
                  "class Total { static int of(int n, int p) { return n + n * p / 100; } }\n",
              "src/test/java/TotalTest.java",
                  "class TotalTest { @org.junit.jupiter.api.Test void off() { org.junit.jupiter.api.Assertions.assertEquals(180, Total.of(200, 10)); } }\n");

      twoNights(
          gitea,
          files,
          "command -v mvn java && MAVEN_OPTS=-XX:TieredStopAtLevel=1 mvn -B -q test",
          fix("src/main/java/Total.java", "n + n", "n - n"));

      assertThat(mirror.downloads())
          .anyMatch(path -> path.contains("surefire"))
          .doesNotHaveDuplicates();
    }
  }

  private static void twoNights(Gitea gitea, Map<String, String> files, String test, Call fix) {
    Gitea.Repository remote = gitea.newRepository();
    UserRepository user = UserRepository.create(reeve);
    files.forEach((name, content) -> machine.write(user.path().resolve(name), content));
    user.run(
        "git add .; git commit -qm shop; git remote add origin "
            + remote.urlWithToken()
            + "; git push -q origin main");

    assertThat(night(user, test, fix)).containsExactly("registries", "action");
    assertThat(night(user, test, fix)).containsExactly("action");

    assertThat(remote.pulls())
        .hasSize(2)
        .allSatisfy(pull -> assertThat(pull.text("title")).isEqualTo("Subtract the discount"));
    assertThat(
            user.run(
                "git status --porcelain; git diff --name-only main "
                    + remote.pulls().getFirst().text("head/sha")))
        .contains(Json.parse(fix.arguments()).text("path"))
        .doesNotContain("??", " M ", "node_modules", "target");
  }

  /** Returns the kind of each card that the user had to answer. */
  private static List<String> night(UserRepository user, String test, Call fix) {
    List<Reply> steps =
        List.of(
            calls(shell(test)),
            calls(fix, shell(test)),
            calls(
                shell("git add -A && git commit -qm 'Subtract the discount'"),
                Call.of("open_pull_request", Map.of("title", "Subtract the discount"))),
            say("Fixed."));
    Script script = reeve.provider().named(Provider.ANY_OTHER, prompt -> steps.get(prompt.step()));
    String session =
        reeve
            .run(
                "run",
                "--dir",
                user.path().toString(),
                "--detach",
                "--pr",
                "--json",
                "Fix the failing test.")
            .json()
            .text("sessionId");

    List<String> cards = new ArrayList<>();
    Wait.until(
        "the turn ends",
        () -> {
          for (Json card : reeve.api().list("/approvals?status=pending")) {
            cards.add(card.text("kind"));
            new Card(reeve.api(), card.text("id")).approve();
          }
          return reeve.api().get("/sessions/" + session).expect(200).text("status").equals("idle");
        });

    assertThat(reeve.run("sessions", "attach", session).expect(0)).contains("Fixed.", "/pulls/");
    List<String> results = script.lastPrompt().toolResults();
    assertThat(results.get(0)).contains("180", "Exit code 1");
    assertThat(results.get(2)).doesNotContain("Exit code");
    assertThat(results.get(2).lines().limit(2))
        .allMatch(program -> program.startsWith(machine.userHome().toString()));
    return cards;
  }

  private static Call fix(String path, String wrong, String right) {
    return Call.of("edit_file", Map.of("path", path, "old_text", wrong, "new_text", right));
  }
}
