package dev.reeve.e2e.harnesses;

import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.harnesses.Agent.CLAUDE;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Proc;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What Reeve does when a CLI hangs, dies, or does not take its gate. */
@Tag("harnesses")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BrokenCliTest {
  @AutoClose private final Reeve reeve = new Reeve();

  @BeforeAll
  void start() {
    Agent.installAll(reeve);
    reeve.configure(
        """
        timing: { sweep: 500ms, harness-silence: 10s }
        sandbox: { env: { OPENCODE_PURE: '1' } }\
        """);
    reeve.up();
  }

  @Test
  void aSilentProcessAndOneThatDiesAreReplaced() {
    Path project = reeve.machine().newDirectory();
    Script script =
        reeve
            .provider()
            .inOrder(
                say("One."),
                calls(
                    CLAUDE.shell(
                        "echo once >> log; "
                            + Agent.untilClaudeSaves("echo once")
                            + "kill -9 $PPID; sleep 60")),
                say("Two."));
    Session session = session(script).in(project);
    session.complete("One?");
    ProcessHandle frozen = ClaudeTest.clis(project).getFirst();
    reeve.machine().freeze(frozen);

    assertThat(session.complete("Two?")).isEqualTo("Two.");

    assertThat(Proc.isRunning(frozen)).isFalse();
    assertThat(String.join("\n", session.texts("notice", "text"))).contains("silent", "exited");
    assertThat(script.steps()).containsExactly(0, 1, 2);
    assertThat(script.lastPrompt().toolResults().getFirst()).contains("outcome unknown");
    assertThat(project.resolve("log")).hasContent("once");
  }

  @Test
  void aVersionThatDoesNotTakeTheHookFailsTheTurnAndOneThatDoesNotStartIsPassedOver()
      throws IOException {
    Path old =
        reeve
            .machine()
            .write(
                reeve
                    .machine()
                    .newDirectory()
                    .resolve("node_modules/@anthropic-ai/claude-code-linux-x64/claude"),
                """
                #!/bin/sh
                while read -r line; do
                  echo '{"type":"control_response","response":{"request_id":"initialize","response":{}}}'
                done
                """);
    assertThat(old.toFile().setExecutable(true)).isTrue();
    Path command = reeve.machine().userHome().resolve("clis/claude");
    Script script = reeve.provider().script(say("Done."));
    Files.delete(command);
    try {
      Files.createSymbolicLink(command, old);

      Json failure = session(script).fail("Go.");

      assertThat(failure.text("errorCode")).isEqualTo("gate_unconfirmed");
      assertThat(failure.text("error")).contains("reeve harness install claude");
      assertThat(script.prompts()).isEmpty();
      until("it is gone", () -> Proc.mentioning(old.toString()).isEmpty());

      Files.writeString(old, "#!/bin/sh\nexit 1\n");
      Script next = reeve.provider().script(say("Instead."));
      String chain = CLAUDE.runtime(script) + " > " + Agent.NATIVE.runtime(next);
      assertThat(Agent.sessionOn(chain, reeve).complete("Go.")).isEqualTo("Instead.");
    } finally {
      Files.delete(command);
      Files.createSymbolicLink(command, Agent.binary("claude"));
    }
  }

  @Test
  void openCodeWithoutItsPluginNeverReachesTheModel() {
    Script script = reeve.provider().script(say("Hello."));

    assertThat(Agent.OPENCODE.session(reeve, script).fail("Go.").text("errorCode"))
        .isEqualTo("gate_unconfirmed");
    assertThat(script.prompts()).isEmpty();
  }

  private Session session(Script script) {
    return CLAUDE.session(reeve, script, "profile: autonomous");
  }
}
