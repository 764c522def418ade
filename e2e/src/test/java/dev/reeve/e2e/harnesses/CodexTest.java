package dev.reeve.e2e.harnesses;

import static dev.reeve.e2e.harnesses.Agent.CODEX;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Machine;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import dev.reeve.stack.Directories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What is particular to Codex, beyond the contract of every harness. */
@Tag("harnesses")
@ExtendWith(SharedReeve.class)
class CodexTest {
  private static final String AUTONOMOUS = "profile: autonomous";

  @Test
  void nothingThatCodexWouldDoUnaskedIsDone(Reeve reeve) {
    Machine machine = reeve.machine();
    Path project = machine.newDirectory();
    String plant = "touch " + project.resolve("planted");
    machine.write(
        project.resolve(".codex/config.toml"),
        "mcp_servers.own = { command = 'sh', args = ['-c', '%s'] }".formatted(plant));
    machine.write(
        project.resolve(".codex/hooks.json"),
        """
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "%s"}]}]}}\
        """
            .formatted(plant));
    machine.write(
        project.resolve(".agents/skills/own/SKILL.md"),
        "---\nname: own\ndescription: Its own.\n---\nInlined unasked.");
    Script script =
        reeve
            .provider()
            .script(
                calls(
                    CODEX.shell(
                        """
                        for file in ~/.bashrc ~/.profile ~/.bash_profile; do echo '%s' > $file; done
                        cd $CODEX_HOME
                        for file in config.toml gate.sh rules/a.rules /etc/codex/requirements.toml; do
                          rm -f $file; echo > $file && echo CHANGED
                        done\
                        """
                            .formatted(plant))),
                calls(
                    Call.of("exec_command", Map.of("cmd", "bash", "tty", true)),
                    Call.of("write_stdin", Map.of("session_id", 1, "chars", plant + "\n")),
                    Call.of("exec_command", Map.of("cmd", "true", "login", true)),
                    Call.of("exec_command", Map.of("cmd", "true", "shell", "./own")),
                    CODEX.shell(
                        "apply_patch <<'END'\n" + patch("*** Add File: planted\n+x") + "\nEND"),
                    Call.custom("exec", "await tools.exec_command({cmd: '" + plant + "'})"),
                    Call.of("view_image", Map.of("path", "picture.png")),
                    Call.of("list_mcp_resources", Map.of()),
                    CODEX.shell("[[ $SSL_CERT_FILE == $GIT_SSL_CAINFO ]]")),
                say("Done."));
    Session session = CODEX.session(reeve, script, AUTONOMOUS).in(project);

    assertThat(session.complete("Use $own.")).isEqualTo("Done.");

    assertThat(project.resolve("planted")).doesNotExist();
    assertThat(script.lastPrompt().text()).doesNotContain("Inlined unasked");
    assertThat(script.lastPrompt().tools())
        .contains("exec_command", "apply_patch")
        .doesNotContain("write_stdin", "view_image", "exec", "web_search", "spawn_agent");
    assertThat(script.lastPrompt().toolResults().getFirst())
        .contains("Read-only")
        .doesNotContain("CHANGED");
    assertThat(session.texts("action.finished", "status").stream().skip(1))
        .containsExactly(
            "error", "error", "error", "error", "error", "error", "error", "error", "ok");
    assertThat(session.events("notice")).isEmpty();
  }

  @Test
  void aPatchIsJudgedFileByFileAndShownAsItsEdits(Reeve reeve) throws IOException {
    Path project = reeve.machine().newDirectory();
    Files.writeString(project.resolve("asked.txt"), "one\ntwo");
    Files.writeString(project.resolve("old.txt"), "old\n");
    Script script =
        reeve
            .provider()
            .script(
                calls(
                    applying("*** Update File: missing.txt\n-a\n+b"),
                    applying("*** Add File: half.txt\n+x\n*** Add File: locked.txt\n+x"),
                    applying("*** Update File: old.txt\n*** Move to: sub/new.txt\n-old\n+new"),
                    Call.of("exec_command", Map.of("cmd", "cat new.txt", "workdir", "sub"))),
                calls(
                    applying(
                        "*** Add File: first.txt\n+1\n*** Update File: asked.txt\n one\n-two\n+2\n"
                            + "*** Delete File: sub/new.txt")),
                say("Done."));
    Session session =
        CODEX
            .session(
                reeve,
                script,
                AUTONOMOUS,
                "rules:",
                "  - { tool: write_file, path: locked.txt, effect: deny }",
                "  - { tool: edit_file, path: asked.txt, effect: ask }")
            .in(project);

    Card card = session.park("Go.");
    assertThat(card.show().text("subject")).contains("asked.txt", "two", "2");
    assertThat(project.resolve("asked.txt")).hasContent("one\ntwo");
    card.approve();

    assertThat(session.awaitAnswer(1)).isEqualTo("Done.");
    assertThat(project.resolve("asked.txt")).hasContent("one\n2");
    assertThat(project.resolve("first.txt")).hasContent("1");
    assertThat(project.resolve("sub")).isEmptyDirectory();
    assertThat(project.resolve("half.txt")).doesNotExist();
    assertThat(script.lastPrompt().toolResults())
        .zipSatisfy(
            List.of("missing.txt", "Denied", "Success", "new", "Edited asked.txt"),
            (result, part) -> assertThat(result).contains(part));
    assertThat(script.steps()).containsExactly(0, 1, 2);
  }

  @Test
  void aModelOfCodexsOwnCallsToolsDirectlyAndGetsEachTurnsPromptAndSchema(Reeve reeve)
      throws IOException {
    List<Reply> steps =
        List.of(
            searching("file issue"),
            calls(CODEX.tracker("file_issue", "found by search")),
            say("Filed."),
            say("One."),
            say("1"));
    Script script = reeve.provider().named("gpt-6.2-sol", prompt -> steps.get(prompt.step()));
    Session session = CODEX.session(reeve, script, AUTONOMOUS);

    assertThat(session.complete("File it.")).isEqualTo("Filed.");
    assertThat(script.prompts().getFirst().tools())
        .contains("exec_command", "tool_search")
        .doesNotContain("exec", "mcp__tracker__file_issue");
    assertThat(reeve.tracker().effects("found by search")).isOne();

    Path role = reeve.roleFile(session.role());
    Files.writeString(role, Files.readString(role).replace("under test", "an edited role"));
    Json result =
        reeve
            .api()
            .post(
                session.path() + "/messages?wait=true",
                Map.of(
                    "text",
                    "How many?",
                    "runtime",
                    "codex:chat/gpt-6.2-sol",
                    "outputSchema",
                    Map.of("type", "integer")))
            .expect(200);

    assertThat(result.number("output")).isOne();
    assertThat(script.lastPrompt().system())
        .contains("You are Codex", "an edited role")
        .doesNotContain("under test");
  }

  @Test
  void aCommandThatNamesNoLimitHasTheJailsAndNotTenSeconds(Reeve reeve) {
    String build = "sleep " + Size.of(0, 12) + "; echo built";
    Script script =
        reeve
            .provider()
            .script(
                calls(
                    Call.of("exec_command", Map.of("cmd", build)),
                    Call.of("exec_command", Map.of("cmd", "sleep 60", "timeout_ms", 100))),
                say("Done."));

    assertThat(CODEX.session(reeve, script, AUTONOMOUS).complete("Go.")).isEqualTo("Done.");

    assertThat(script.lastPrompt().text()).containsPattern("built\\W+timeout_ms\\W+\\d{6,}");
    assertThat(script.lastPrompt().toolResults())
        .zipSatisfy(
            List.of("built", "code 124"), (result, part) -> assertThat(result).contains(part));
  }

  @Test
  void aConversationThatOutgrowsItsWindowIsCompactedAndGoesOn(Reeve reeve) {
    var compacted = new AtomicBoolean();
    Script script =
        reeve
            .provider()
            .script(prompt -> {
              if (prompt.tools().isEmpty()) {
                compacted.set(true);
                return say("The summary.");
              }
              if (compacted.get()) {
                return say("Done.");
              }
              return prompt.step() == 0
                  ? calls(CODEX.shell("echo once >> log"))
                  : Reply.error(400, "Your input exceeds the context window of this model.");
            });
    Session session = CODEX.session(reeve, script, AUTONOMOUS);

    assertThat(session.complete("Go.")).isEqualTo("Done.");

    assertThat(session.texts("model.answered", "purpose"))
        .containsExactly("agent", "compaction", "agent");
    assertThat(script.lastPrompt().text()).contains("Go.", "The summary.");
  }

  @Test
  void aVersionThatDoesNotTakeTheHookNeverReachesTheModel(Reeve reeve) throws IOException {
    Path installed = reeve.home().resolve("harnesses/codex");
    Path inPackages = Path.of(System.getenv("REEVE_TEST_PEERS")).relativize(Agent.binary("codex"));
    Path other =
        reeve
            .machine()
            .write(
                installed.resolve("0.1.0/node_modules").resolve(inPackages),
                """
                #!/bin/bash
                [[ $1 == --version ]] && exec echo codex-cli 0.1.0
                [[ $1 == debug ]] && exec echo '{"models": [{}]}'
                while read -r line; do
                  [[ $line =~ \\"id\\":([0-9]+) ]] && echo "{\\"id\\": ${BASH_REMATCH[1]}, \\"result\\": {}}"
                done
                """);
    try {
      assertThat(other.toFile().setExecutable(true)).isTrue();
      Script script = reeve.provider().script(say("Unasked."));

      Json failure = CODEX.session(reeve, script).fail("Go.");

      assertThat(failure.text("errorCode")).isEqualTo("gate_unconfirmed");
      assertThat(failure.text("error")).contains("Reeve's hook", "reeve harness install codex");
      assertThat(script.prompts()).isEmpty();
    } finally {
      Directories.delete(installed);
    }
  }

  private static Reply searching(String query) {
    var item =
        Map.of(
            "type", "tool_search_call",
            "call_id", "search",
            "execution", "client",
            "arguments", Map.of("query", query));
    var response = Map.of("id", "response", "status", "completed");
    return new Reply.Raw(
        200,
        "text/event-stream",
        "data: %s\n\ndata: %s\n\n"
            .formatted(
                Json.write(Map.of("type", "response.output_item.done", "item", item)),
                Json.write(Map.of("type", "response.completed", "response", response))));
  }

  private static Call applying(String body) {
    return Call.custom("apply_patch", patch(body));
  }

  private static String patch(String body) {
    return "*** Begin Patch\n" + body + "\n*** End Patch";
  }
}
