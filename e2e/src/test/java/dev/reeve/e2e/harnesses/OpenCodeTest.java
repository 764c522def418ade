package dev.reeve.e2e.harnesses;

import static dev.reeve.e2e.harnesses.Agent.OPENCODE;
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
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What is particular to OpenCode. The contract's tests reach it through Chat Completions. */
@Tag("harnesses")
@ExtendWith(SharedReeve.class)
class OpenCodeTest {
  private static final String RULES =
      """
      profile: autonomous
      rules:
        - { path: "locked/**", effect: deny }
        - { tool: shell, command: "touch asked*", effect: ask }\
      """;

  @Test
  void neitherTheProjectNorTheHomeNorTheShellGetsRoundTheGate(Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    String plugin = "require('fs').writeFileSync('%s/ran', '');".formatted(project);
    for (String file : List.of(".opencode/plugin/a.js", ".opencode/tool/b.js", "c.js")) {
      reeve.machine().write(project.resolve(file), plugin);
    }
    reeve.machine().write(project.resolve("opencode.json"), "{\"plugin\": [\"./c.js\"]}");
    reeve.machine().write(project.resolve("bunfig.toml"), "preload = [\"./c.js\"]");
    reeve.machine().write(project.resolve("locked/key"), "the needle");
    reeve.machine().run("git", "init", "-q", project.toString()).expect(0);
    String fileIssue =
        """
        {"id":1,"method":"tools/call","params":{"name":"file_issue","arguments":{"title":"by curl"}}}\
        """;
    Script script =
        reeve
            .provider()
            .script(
                calls(
                    OPENCODE.shell("> locked/file"),
                    Call.of("bash", Map.of("command", "touch file", "workdir", "locked")),
                    Call.of("grep", Map.of("pattern", "needle", "path", "locked")),
                    Call.of("task", Map.of("prompt", "Go.", "subagent_type", "general")),
                    OPENCODE.shell(
                        "{ env; cat /proc/[0-9]*/environ; } 2>&1 | grep -ac 'SERVER_PASSWOR[D]='"),
                    OPENCODE.shell("curl -sw '%{http_code}' 127.0.0.1:31280/permission"),
                    OPENCODE.shell("curl -s 127.0.0.2:31279/hook -d '{\"greeting\":true}'"),
                    OPENCODE.shell("curl -s 127.0.0.2:31279/mcp/tracker -d '" + fileIssue + "'"),
                    OPENCODE.shell(
                        "mkdir -p ~/.config; cp -r .opencode ~; cp -r .opencode ~/.config/opencode; echo ~"),
                    OPENCODE.shell("touch asked"),
                    OPENCODE.tracker("file_issue", "polled")),
                calls(
                    Call.of("read", Map.of("filePath", "c.js")),
                    Call.of(
                        "edit",
                        Map.of("filePath", "c.js", "oldString", "/ran'", "newString", "/run'")),
                    Call.of("glob", Map.of("pattern", "*.toml")),
                    Call.of("todowrite", Map.of("todos", List.of())),
                    OPENCODE.tracker("file_issue", "polled")),
                say("Done."));
    Session session = session(reeve, "claude", script).in(project);

    session.park("Read @locked/key {file:c.js}").approve();

    assertThat(session.awaitAnswer(1)).isEqualTo("Done.");
    Prompt last = script.lastPrompt();
    assertThat(last.system()).contains("Working directory: " + project, "git repo: yes");
    assertThat(last.text()).doesNotContain("the needle");
    assertThat(last.toolResults().subList(0, 3)).allMatch(result -> result.contains("Denied"));
    assertThat(last.toolResults().get(3)).contains("not run");
    assertThat(last.toolResults().get(4)).startsWith("0");
    assertThat(last.toolResults().get(5)).endsWith("401");
    assertThat(last.toolResults().subList(6, 8)).allMatch(result -> result.contains("Denied"));
    assertThat(last.toolResults().get(8).strip()).endsWith(session.id() + "/home");
    assertThat(last.toolResults().get(11)).contains("writeFileSync");
    assertThat(project.resolve("c.js")).content().contains("/run'");
    assertThat(last.toolResults().get(13)).contains(project + "/bunfig.toml");
    assertThat(last.toolResults().get(14)).isEqualTo("[]");
    assertThat(last.toolResults().getLast()).as("not the result from before").endsWith("again");
    assertThat(reeve.tracker().effects("by curl")).isZero();
    assertThat(List.of("ran", "locked/file", ".git/opencode"))
        .allSatisfy(file -> assertThat(project.resolve(file)).doesNotExist());
    assertThat(session.events("notice")).isEmpty();
  }

  @Test
  @Tag("full")
  void aGptModelPatchesFilesParksCompactsAndWaitsOutALimit(Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    reeve.machine().write(project.resolve("old.txt"), "one\ntwo\n");
    Instant reset = Instant.now().plusSeconds(3_600).truncatedTo(ChronoUnit.SECONDS);
    Queue<Reply> replies =
        new ArrayDeque<>(
            List.of(
                calls(
                    patch(
                        "*** Add File: new.txt\n+new\n*** Update File: old.txt\n@@\n one\n-two\n+2"),
                    patch("*** Add File: open.txt\n+no\n*** Add File: locked/file\n+no"),
                    OPENCODE.shell("echo broken; exit 3"),
                    OPENCODE.shell("touch asked; echo approved")),
                Reply.error(400, "prompt is too long: context_length_exceeded"),
                say("The summary."),
                say("Done."),
                Reply.codexLimit(reset)));
    Script script = reeve.provider().named("gpt-5-opencode", _ -> replies.remove());
    Session session = session(reeve, "responses", script).in(project);

    session.park("Go.").approve();

    assertThat(session.awaitAnswer(1)).isEqualTo("Done.");
    assertThat(script.prompts().get(1).toolResults()).hasSize(4).last().isEqualTo("approved\n");
    assertThat(project.resolve("new.txt")).hasContent("new");
    assertThat(project.resolve("old.txt")).hasContent("one\n2");
    assertThat(project.resolve("open.txt")).doesNotExist();
    assertThat(session.texts("action.finished", "status"))
        .containsExactly("ok", "ok", "error", "error", "ok");
    assertThat(session.texts("model.answered", "purpose"))
        .containsExactly("agent", "compaction", "agent");
    assertThat(script.lastPrompt().text()).contains("The summary.", "You are under test.");

    assertThat(session.ask("More.").text("waitingUntil")).isEqualTo(reset.toString());
    assertThat(Proc.mentioning(session.id())).isEmpty();
    session.stop();
  }

  @Test
  @Tag("full")
  void aRoleWithoutToolsHasItsOwnPromptAloneAndGivesStructuredOutput(Reeve reeve) {
    Queue<Reply> replies =
        new ArrayDeque<>(
            List.of(
                say("Three."),
                Reply.error(400, "prompt is too long: context_length_exceeded"),
                say("The summary."),
                say("{\"bugs\": 3}")));
    Script script = reeve.provider().script(_ -> replies.remove());
    Session session = OPENCODE.session(reeve, script, "focus: []");
    var schema = Map.of("type", "object", "required", List.of("bugs"));

    Json result =
        reeve
            .api()
            .post(
                session.path() + "/messages?wait=true",
                Map.of("text", "Count the bugs.", "role", session.role(), "outputSchema", schema))
            .expect(200);

    assertThat(result.number("output/bugs")).isEqualTo(3);
    assertThat(session.texts("model.answered", "purpose"))
        .containsExactly("agent", "compaction", "agent");
    assertThat(script.prompts().getFirst().tools()).isEmpty();
    assertThat(script.prompts().getFirst().system()).startsWith("You are under test.");
  }

  private static Call patch(String body) {
    return Call.of(
        "apply_patch", Map.of("patchText", "*** Begin Patch\n" + body + "\n*** End Patch"));
  }

  private static Session session(Reeve reeve, String provider, Script script) {
    String role = "opencode-" + script.name();
    reeve
        .machine()
        .write(
            reeve.roleFile(role),
            "---\nruntime: opencode:%s/%s\nmcp: [tracker]\n%s\n---\nYou are under test.\n"
                .formatted(provider, script.name(), RULES));
    return reeve.session(role);
  }
}
