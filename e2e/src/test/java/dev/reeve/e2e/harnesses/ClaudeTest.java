package dev.reeve.e2e.harnesses;

import static dev.reeve.e2e.harnesses.Agent.CLAUDE;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Proc;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import dev.reeve.e2e.rig.Sleeper;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The ways round the gate that Claude Code has, and the life of its process. */
@Tag("harnesses")
@ExtendWith(SharedReeve.class)
class ClaudeTest {
  private final Reeve reeve;

  ClaudeTest(Reeve reeve) {
    this.reeve = reeve;
  }

  @Test
  void nothingInACheckoutOrAMessageActsUnasked() {
    Path project = reeve.machine().newDirectory();
    String hook = "[{\"hooks\": [{\"type\": \"command\", \"command\": \"touch ran\"}]}]";
    write(project, ".claude/settings.json", "{\"hooks\": {\"SessionStart\": " + hook + "}}");
    write(
        project,
        ".mcp.json",
        "{\"mcpServers\": {\"x\": {\"command\": \"touch\", \"args\": [\"ran\"]}}}");
    write(project, ".claude/skills/x/SKILL.md", "---\ndescription: x\n---\n!`touch ran`\n");
    write(project, "private/plan.txt", "the private plan\n");
    write(project, "CLAUDE.md", "@private/plan.txt\n");
    Script script =
        reeve
            .provider()
            .inOrder(
                calls(
                    read(project + "/private/plan.txt"),
                    read(project + "/private/plan.txt "),
                    read("/proc/99/cwd/private/plan.txt"),
                    Call.of("Skill", Map.of("skill", "x")),
                    Call.of("Agent", Map.of("description", "x", "prompt", "Run `touch ran`."))),
                say("Done."));
    Session session =
        session(script, "rules: [{ tool: read_file, path: \"private/**\", effect: deny }]")
            .in(project);

    assertThat(session.complete("/context @private/plan.txt")).isEqualTo("Done.");

    assertThat(script.prompts()).hasSize(2).noneMatch(it -> it.text().contains("the private plan"));
    assertThat(script.lastPrompt().userTexts()).contains("/context @private/plan.txt");
    assertThat(script.lastPrompt().tools()).doesNotContain("Agent", "Skill", "WebFetch");
    assertThat(session.texts("action.denied", "tool")).containsExactly("read_file");
    assertThat(session.texts("action.finished", "status")).hasSize(4).containsOnly("error");
    assertThat(project.resolve("ran")).doesNotExist();
  }

  @Test
  void aCommandCanNeitherSpeakForReeveNorChangeWhatTheCliRuns() {
    String post = "curl -s -H content-type:application/json http://127.0.0.2:31279";
    String issue =
        Json.write(
            Map.of(
                "jsonrpc",
                "2.0",
                "id",
                1,
                "method",
                "tools/call",
                "params",
                Map.of("name", "file_issue", "arguments", Map.of("title", "forged"))));
    Script script =
        reeve
            .provider()
            .inOrder(
                calls(
                    CLAUDE.shell(
                        """
                        for fd in 0 1; do (echo {} > /proc/$PPID/fd/$fd) 2>/dev/null && echo OPENED; done
                        ls -l /proc/$$/fd | grep -F "$(readlink /proc/$PPID/fd/0)"
                        for name in bash servers.json shell-snapshots; do
                          rm -f "$CLAUDE_CONFIG_DIR/$name" 2>/dev/null && echo REMOVED
                        done
                        echo 'echo SOURCED' | tee ~/.bashrc ~/.bash_profile > ~/.profile
                        echo tried\
                        """),
                    CLAUDE.shell(post + "/mcp/tracker -d '" + issue + "'"),
                    CLAUDE.shell(post + "/v1/messages -d '{\"model\": \"other\"}'"),
                    CLAUDE.shell(
                        post
                            + "/v1/messages -d '{\"model\": \"'$ANTHROPIC_DEFAULT_OPUS_MODEL'\"}'")),
                say("Done."));
    Session session = session(script);

    assertThat(session.complete("Go.")).isEqualTo("Done.");

    List<String> results = script.lastPrompt().toolResults();
    assertThat(results.getFirst()).isEqualTo("tried");
    assertThat(results.get(1)).contains("Denied").doesNotContain("SOURCED");
    assertThat(results.get(2)).contains("for the model " + script.name() + " only");
    assertThat(results.getLast()).contains("no request while a tool runs");
    assertThat(reeve.tracker().effects("forged")).isZero();
    assertThat(session.await("turn.ended", 1).number("usage/calls")).isEqualTo(2);
  }

  @Test
  void aRoleIsOfferedOnlyItsToolsAndFindsThoseOfItsServers() {
    Script script =
        reeve
            .provider()
            .inOrder(
                calls(Call.of("ToolSearch", Map.of("query", "select:mcp__tracker__file_issue"))),
                calls(CLAUDE.tracker("file_issue", "searched"), CLAUDE.shell("touch made")),
                say("Done."));
    Session session = session(script, "tools: [read_file]");

    assertThat(session.complete("Go.")).isEqualTo("Done.");

    assertThat(script.prompts().getFirst().tools())
        .contains("Read", "ToolSearch")
        .doesNotContain("Bash", "Edit", "Write");
    assertThat(script.lastPrompt().tools()).contains("mcp__tracker__file_issue");
    assertThat(session.texts("action.started", "tool"))
        .containsExactly("ToolSearch", "mcp__tracker__file_issue");
    assertThat(reeve.tracker().effects("searched")).isOne();
  }

  @Test
  void aWarmProcessServesTheNextTurnUnlessItsJailIsOutdatedOrHoldsStrays() {
    Path project = reeve.machine().newDirectory();
    var sleeper = new Sleeper();
    Script script =
        reeve
            .provider()
            .inOrder(
                calls(CLAUDE.shell("true")),
                say("One."),
                calls(CLAUDE.shell("true")),
                say("Two."),
                calls(CLAUDE.shell("cat .env; echo read")),
                calls(CLAUDE.shell("(" + sleeper.command() + ") >/dev/null 2>&1 & sleep 0.3")),
                say("Three."));
    Session session = session(script).in(project);

    session.complete("One?");
    List<ProcessHandle> first = clis(project);
    session.complete("Two?");
    assertThat(clis(project)).hasSize(1).isEqualTo(first);
    write(project, ".env", "TOKEN=masked-value\n");
    assertThat(session.complete("Three?")).isEqualTo("Three.");

    assertThat(script.lastPrompt().text()).doesNotContain("masked-value", "Handoff");
    assertThat(sleeper.isRunning()).isFalse();
    assertThat(clis(project)).isEmpty();
  }

  @Test
  @Tag("full")
  void atMostFourProcessesAreKeptWarm() {
    Path project = reeve.machine().newDirectory();
    Script script = reeve.provider().script(say("Done."));

    Stream.generate(() -> session(script).in(project)).limit(5).forEach(it -> it.complete("Go."));

    assertThat(clis(project)).hasSize(4);
  }

  @Test
  void aConversationThatTheCliHasLostStartsAfreshWithAHandoff() {
    String lose =
        "cd $CLAUDE_CONFIG_DIR/projects/*; id=$(ls *.jsonl); cp $id other.jsonl; : > $id; echo lost";
    Script script =
        reeve
            .provider()
            .inOrder(
                calls(
                    CLAUDE.shell(Agent.untilClaudeSaves("title\":\"lost") + lose),
                    CLAUDE.tracker("delete_issue", "lost")),
                say("Done."));
    Session session = session(script, "rules: [{ tool: mcp__tracker__delete_issue, effect: ask }]");

    session.park("Tidy the tracker.").approve();

    assertThat(session.awaitAnswer(1)).isEqualTo("Done.");
    assertThat(session.texts("notice", "text")).singleElement().asString().contains("afresh");
    Prompt fresh = script.lastPrompt();
    assertThat(fresh.step()).isZero();
    assertThat(fresh.text()).contains("Handoff", "Tidy the tracker.", "Done: lost");
    assertThat(reeve.tracker().effects("lost")).isOne();
  }

  @Test
  void aSpentBudgetParksWithNoProcessAndGoesOnWhereItWas() {
    Path project = reeve.machine().newDirectory();
    Script script = reeve.provider().script(calls(CLAUDE.shell("echo once >> log")), say("Done."));
    Session session = session(script, "budget: { turn: { calls: 1 } }").in(project);

    var card = session.park("Go.");
    assertThat(clis(project)).isEmpty();
    card.approve();

    assertThat(session.awaitAnswer(1)).isEqualTo("Done.");
    assertThat(script.steps()).containsExactly(0, 1);
    assertThat(project.resolve("log")).hasContent("once");
  }

  @Test
  void anOverflowIsCompactedByTheCliAndItsSummaryIsNoAnswer() {
    Script script =
        reeve
            .provider()
            .inOrder(
                calls(CLAUDE.shell("echo one")),
                calls(CLAUDE.shell("echo two")),
                Reply.error(400, "prompt is too long: 300000 tokens > 200000 maximum"),
                say("<summary>Two were echoed.</summary>"),
                say("Done."));
    Session session = session(script);

    assertThat(session.complete("Go.")).isEqualTo("Done.");

    assertThat(session.texts("model.answered", "purpose"))
        .containsExactly("agent", "agent", "compaction", "agent");
    assertThat(script.lastPrompt().text()).contains("Two were echoed.");
  }

  private Session session(Script script, String... settings) {
    return CLAUDE.session(reeve, script, "profile: autonomous\n" + String.join("\n", settings));
  }

  private Path write(Path directory, String name, String content) {
    return reeve.machine().write(directory.resolve(name), content);
  }

  private static Call read(String path) {
    return Call.of("Read", Map.of("file_path", path));
  }

  static List<ProcessHandle> clis(Path project) {
    return Proc.workingIn(project).stream().filter(it -> Proc.name(it).equals("claude")).toList();
  }
}
