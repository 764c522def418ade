package dev.reeve.e2e.orchestration;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Call.writeFile;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Gitea;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.SharedReeve;
import dev.reeve.e2e.work.UserRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Runs the manual's examples, with only their names, addresses and models replaced. */
@Tag("orchestration")
@ExtendWith({SharedReeve.class, Gitea.Shared.class})
class TriggerExamplesTest {
  private static final String TOKEN = "a-dummy-github-token";

  @AutoClose private final Outside outside = new Outside();
  @AutoClose private final Outside gitHub = new Outside();

  @Test
  void theNightlyUpdateEndsInAPullRequest(Reeve reeve, Gitea gitea) throws IOException {
    Gitea.Repository remote = gitea.newRepository();
    UserRepository user = UserRepository.create(reeve);
    user.run(
        """
        echo '{"scripts": {"test": "grep -q 1.1 b.txt"}}' > package.json; git add .; git commit -qm npm
        git remote add origin %s; git push -q origin main
        """
            .formatted(remote.urlWithToken()));
    String project = unique("app");
    reeve.api().post("/projects", Map.of("path", user.path().toString(), "name", project));
    String report = "{\"changed\": true, \"summary\": \"left-pad 1.0 to 1.1\"}";
    Script agent =
        reeve
            .provider()
            .script(prompt ->
                prompt.step() > 0
                    ? say("Updated.")
                    : calls(
                        shell("echo 1.1 > b.txt; git commit -qam Update"),
                        writeFile(pathIn(prompt, "report.json"), report)));
    Path file =
        install(
            reeve,
            "dependency-update.yaml",
            "scenarios",
            Map.of(
                "my-app",
                project,
                "role: default",
                "role: " + reeve.role("chat", agent, "network: none")));

    reeve.api().post("/triggers/dependency-update/nightly/fire", "{}");
    until("it asks", () -> outside.posts.size() + reeve.api().cardsAbout("left-pad").size() > 0);
    assertThat(outside.posts).isEmpty();
    reeve.api().cardsAbout("left-pad").getFirst().approve();

    assertThat(outside.await(1).body().text("text")).contains("succeeded", "left-pad 1.0 to 1.1");
    assertThat(remote.pulls().getFirst().text("title")).isEqualTo("Update dependencies");
    assertThat(user.path().resolve("b.txt")).hasContent("two");
    Files.delete(file);
  }

  @Test
  void aNewIssueIsLabelled(Reeve reeve) throws IOException {
    String triage = "{\"label\": \"bug\", \"urgent\": true, \"summary\": \"Saving loses data.\"}";
    Script agent =
        reeve
            .provider()
            .script(prompt ->
                prompt.step() > 0
                    ? say("A bug.")
                    : calls(writeFile(pathIn(prompt, "triage.json"), triage)));
    String host = "127.0.0.1:" + gitHub.server.port();
    String runtime = "runtime: native:chat/" + agent.name() + "\ntools:";
    install(reeve, "roles/triager.md", "", Map.of("tools:", runtime));
    install(reeve, "roles/labeller.md", "", Map.of("api.github.com", '"' + host + '"'));
    Path file = install(reeve, "issue-triage.yaml", "scenarios", Map.of());
    Map.of("GITHUB_WEBHOOK_SECRET", Outside.SECRET, "GITHUB_TOKEN", TOKEN)
        .forEach(
            (name, value) -> reeve.api().post("/secrets", Map.of("name", name, "value", value)));
    Map<String, Object> issue = new HashMap<>();
    issue.put("url", "http://" + host + "/repos/o/r/issues/7");
    issue.put("title", "Crash on \"$(save)\"");
    issue.put("body", null);
    var event = Map.of("action", "opened", "issue", issue, "sender", Map.of("type", "User"));

    Outside.fromGitHub(reeve, "issue-triage/github", "issues", "d", Json.write(event)).expect(202);

    assertThat(outside.await(1).body().text("text"))
        .contains("URGENT bug: Crash on \"$(save)\"\nSaving loses data.");
    assertThat(gitHub.posts).hasSize(1);
    Outside.Post label = gitHub.await(1);
    assertThat(label.path()).isEqualTo("/repos/o/r/issues/7/labels");
    assertThat(label.body().text("labels/0")).isEqualTo("bug");
    assertThat(label.headers().apply("Authorization")).isEqualTo("Bearer " + TOKEN);
    assertThat(agent.lastPrompt().tools()).doesNotContain("shell");
    Files.delete(file);
    reeve.api().delete("/secrets/GITHUB_TOKEN");
    reeve.api().delete("/secrets/GITHUB_WEBHOOK_SECRET");
  }

  private Path install(Reeve reeve, String example, String folder, Map<String, String> changes)
      throws IOException {
    String text =
        Files.readString(Path.of("../docs/examples", example))
            .replace("to: telegram", "to: " + outside.server.url());
    for (var change : changes.entrySet()) {
      text = text.replace(change.getKey(), change.getValue());
    }
    return reeve
        .machine()
        .write(reeve.home().resolve("brain").resolve(folder).resolve(example), text);
  }

  private static String pathIn(Prompt prompt, String file) {
    return Pattern.compile("/\\S+/" + file)
        .matcher(String.join("\n", prompt.userTexts()))
        .results()
        .findFirst()
        .orElseThrow()
        .group();
  }
}
