package dev.reeve.agent.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.action.Verdict;
import dev.reeve.resource.brain.Roles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ShellToolTest {
  @AutoClose private JailedSession session;

  @BeforeEach
  void setUp(@TempDir Path root) throws IOException {
    session = new JailedSession(root);
  }

  @Test
  void outputIsMergedAndAFailureGivesItsExitCode() throws Exception {
    assertThat(session.shell("echo é; echo b >&2; cat; printf 'c\\0'; exit 3"))
        .isEqualTo(ActionResult.error("é\nb\nc\uFFFD\n[Exit code 3]"));
    assertThat(session.shell("sleep 50 &")).isEqualTo(ActionResult.ok("[No output]"));
    assertThat(session.shell("echo 'open").output()).contains("unexpected EOF", "[Exit code 2]");
  }

  @Test
  void aLongCommandRunsAndAnUnusableOneIsRefused() throws Exception {
    assertThat(session.shell("wc -c <<'END'\n" + "x".repeat(200_000) + "\nEND"))
        .isEqualTo(ActionResult.ok("200001\n"));
    assertThatThrownBy(() -> session.shell("x".repeat(2_000_000)))
        .hasMessageContaining("command is longer");
    assertThatThrownBy(() -> session.shell("a\0b")).hasMessage("command contains a NUL character.");
  }

  @Test
  void endlessOutputKeepsItsHeadAndTail() throws Exception {
    String output = session.shell("echo first; yes | head -c 50000000; echo last").output();

    assertThat(output.length()).isLessThan(8 * 1024 * 1024 + 100);
    assertThat(output).startsWith("first\n").endsWith("last\n").contains("[41611403 bytes");
  }

  @Test
  void aTimeOutKeepsTheOutputSoFar() throws Exception {
    assertThat(session.call("shell", Map.of("command", "echo a; sleep 50", "timeout_seconds", 1)))
        .isEqualTo(ActionResult.error("a\n[Timed out after 1 s, and was killed.]"));
  }

  @Test
  void anInterruptKillsTheCommand() throws Exception {
    var call =
        new FutureTask<>(() -> session.shell("exec flock held sh -c ': > started; sleep 50'"));
    Thread caller = Thread.startVirtualThread(call);
    await().until(() -> Files.exists(session.workspace.resolve("started")));
    assertThat(session.shell("flock -n held true").status()).isEqualTo(ActionResult.Status.ERROR);
    caller.interrupt();

    assertThatThrownBy(call::get).hasCauseInstanceOf(InterruptedException.class);
    session.prepare("flock -n held true");
  }

  @Test
  void thePermitJudgesEachConnection() throws Exception {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.start();
    try {
      String host = "127.0.0.1:" + server.getAddress().getPort();
      String connect = "socat - PROXY:127.0.0.1:" + host + ",proxyport=${HTTP_PROXY##*:}";
      session.role = Roles.with("network: [\"" + host + "\"]");

      assertThat(session.shell(connect).output())
          .contains("[No connection to " + host + ": rule 1 forbids it]");
      session.connectionVerdict = Verdict.ask(Verdict.Source.RULE, "rule 2 asks");
      assertThat(session.shell(connect).output()).contains("rule 2 asks");
      session.connectionVerdict = Verdict.allow(Verdict.Source.PROFILE, "listed");
      session.prepare(connect);
      assertThat(session.connections).containsExactly(host, host, host);
    } finally {
      server.stop(0);
    }
  }

  @Test
  void theBrainIsReadOnlyAndTheArtifactsAreWritable() throws Exception {
    Path brain = session.root.resolve("reeve/brain");
    Files.writeString(brain.resolve("role.md"), "role");
    Files.writeString(Files.createDirectory(brain.resolve(".git")).resolve("config"), "token");

    assertThat(session.shell("cat /app/brain/role.md; ls -A /app/brain/.git"))
        .isEqualTo(ActionResult.ok("role"));
    assertThat(session.shell("touch /app/brain/role.md").output()).contains("Read-only");
    session.prepare("echo a > " + session.workplace.artifacts() + "/report");
    assertThat(session.workplace.artifacts().resolve("report")).hasContent("a");
  }

  @Test
  void aJailThatCannotStartIsAnErrorAndNothingRuns(@TempDir Path root) throws Exception {
    var broken = new JailedSession(root, root.resolve("gone"));

    assertThatThrownBy(broken.jails::probe)
        .isInstanceOf(Failure.class)
        .hasMessageContaining("gone");
    assertThat(broken.shell("touch ran").status()).isEqualTo(ActionResult.Status.ERROR);
    assertThat(broken.workspace).isEmptyDirectory();
  }

  @Test
  void aWorkspaceThatBecameALinkIsRefused() throws Exception {
    Tool.Invocation described = session.describe("shell", Map.of("command", "ls"));
    Files.delete(session.workspace);
    Files.createSymbolicLink(session.workspace, Files.createDirectory(session.root.resolve("b")));

    assertThat(session.execute(described).output()).contains("leads through a link");
  }
}
