package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Call.readFile;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Call.writeFile;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("core")
@ExtendWith(SharedReeve.class)
class NativeHarnessTest {
  @ParameterizedTest
  @ValueSource(strings = {"chat", "responses", "claude"})
  void repairsAProjectWithSeveralCallsInOneAnswer(String provider, Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    reeve.machine().write(project.resolve("total.sh"), "echo $((2 - 3))\n");
    reeve.machine().write(project.resolve("stale.txt"), "old");
    String issue = unique("naïve-合計-🙂");
    var edit = Call.of("edit_file", Map.of("path", "total.sh", "old_text", "-", "new_text", "+"));
    Script script =
        reeve
            .provider()
            .script(
                calls(readFile("total.sh"), shell("bash total.sh")).saying("Looking."),
                calls(
                    edit,
                    writeFile("docs/fix.md", "Plus."),
                    shell("rm stale.txt; bash total.sh"),
                    fileIssue(issue)),
                say("Fixed 🙂"),
                say("You are welcome."));
    Session session =
        reeve.session(reeve.role(provider, script, "profile: autonomous")).in(project);

    Json result = session.ask("Fix the total.");

    assertThat(result.text("text")).isEqualTo("Fixed 🙂");
    assertThat(result.list("changedFiles"))
        .extracting(file -> file.text("kind") + " " + file.text("path"))
        .containsExactlyInAnyOrder("modified total.sh", "added docs/fix.md", "deleted stale.txt");
    assertThat(project.resolve("total.sh")).hasContent("echo $((2 + 3))");
    assertThat(reeve.tracker().effects(issue)).isOne();
    Prompt last = script.lastPrompt();
    assertThat(last.key()).isEqualTo(Reeve.KEY);
    assertThat(last.system()).startsWith("You are under test.");
    assertThat(last.tools())
        .contains("shell", "read_file", "write_file", "edit_file", "mcp__tracker__file_issue");
    assertThat(last.toolResults()).hasSize(6);
    assertThat(last.toolResults().get(0)).contains("echo $((2 - 3))");
    assertThat(last.toolResults().get(1)).isEqualToIgnoringNewLines("-1");
    assertThat(last.toolResults().get(4)).isEqualToIgnoringNewLines("5");
    assertThat(last.toolResults().get(5)).isEqualTo("Done: " + issue);

    assertThat(session.complete("Thanks.")).isEqualTo("You are welcome.");
    assertThat(script.lastPrompt().userTexts()).containsExactly("Fix the total.", "Thanks.");
    assertThat(script.steps()).containsExactly(0, 1, 2, 3);
    assertThat(session.show().text("status")).isEqualTo("idle");
    assertThat(session.show().text("lastText")).isEqualTo("You are welcome.");
  }

  @Test
  void asksAnthropicToCacheThePrompt(Reeve reeve) {
    Script script = reeve.provider().script(say("Hello."));

    reeve.session(reeve.role("claude", script)).complete("Hi.");

    assertThat(script.lastPrompt().body().node().findValues("cache_control")).isNotEmpty();
  }

  @Test
  void aLongTurnRunsEachCallOnce(Reeve reeve) {
    int steps = Size.of(25, 400);
    String issue = unique("issue");
    Script script =
        reeve
            .provider()
            .script(prompt ->
                prompt.step() < steps
                    ? calls(fileIssue(issue + "/" + prompt.step()))
                    : say("Done."));

    reeve.session(script, "profile: autonomous").complete("File them all.");

    assertThat(script.steps()).isEqualTo(IntStream.rangeClosed(0, steps).boxed().toList());
    assertThat(IntStream.range(0, steps).map(step -> reeve.tracker().effects(issue + "/" + step)))
        .containsOnly(1);
  }

  @Test
  void theModelReadsTheWorkspacesAgentsFile(Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    reeve.machine().write(project.resolve("AGENTS.md"), "Indent with three spaces.");
    Script script = reeve.provider().script(say("Noted."));

    reeve.session(script).in(project).complete("Hi.");

    assertThat(script.lastPrompt().system()).contains("Indent with three spaces.");
  }

  @Test
  void outputOver16KibBecomesAnArtifactWithAnExcerpt(Reeve reeve) {
    Script script =
        reeve
            .provider()
            .script(calls(shell("printf %016384d 7"), shell("seq 50000")), say("Read."));
    Session session = reeve.session(script);

    session.complete("Count.");

    List<String> results = script.lastPrompt().toolResults();
    String artifact = session.await("action.finished", 2).text("artifactId");
    assertThat(results.getFirst()).hasSize(16_384).endsWith("07");
    assertThat(results.getLast())
        .hasSizeLessThan(16_384)
        .startsWith("1\n2\n")
        .contains(artifact, "49999\n50000");
    assertThat(reeve.api().get("/artifacts/" + artifact).body())
        .isEqualTo(
            IntStream.rangeClosed(1, 50_000).mapToObj(line -> line + "\n").collect(joining()));
    assertThat(reeve.api().list(session.path() + "/artifacts"))
        .extracting(item -> item.text("id"))
        .containsExactly(artifact);
  }

  @Test
  void aRoleEditAppliesFromTheNextTurn(Reeve reeve) throws IOException {
    String issue = unique("issue");
    Script script =
        reeve
            .provider()
            .script(
                calls(fileIssue(issue)), say("Filed."), calls(fileIssue(issue)), say("Refused."));
    Session session =
        reeve.session(script, "rules: [{ tool: mcp__tracker__file_issue, effect: ask }]");
    Card card = session.park("File it.");
    Path role = reeve.roleFile(session.role());

    reeve
        .machine()
        .write(
            role,
            Files.readString(role)
                .replace("effect: ask", "effect: deny")
                .replace("under test", "edited"));
    card.approve();
    session.awaitAnswer(1);
    session.complete("Again.");

    assertThat(script.prompts())
        .extracting(prompt -> prompt.system().contains("You are edited."))
        .containsExactly(false, false, true, true);
    assertThat(session.texts("action.denied", "verdict/source")).containsExactly("rule");
    assertThat(reeve.tracker().effects(issue)).isOne();
  }
}
