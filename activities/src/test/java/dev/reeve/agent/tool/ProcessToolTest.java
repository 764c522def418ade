package dev.reeve.agent.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.record.action.ActionResult;
import dev.reeve.resource.brain.Roles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ProcessToolTest {
  @AutoClose private JailedSession session;

  @BeforeEach
  void setUp(@TempDir Path root) throws IOException {
    session = new JailedSession(root);
  }

  @Test
  void aProcessIsWrittenToUntilItsInputIsClosed() throws Exception {
    String id = start("echo ready; cat; echo bye; exit 3");

    assertThat(act(id, "write", Map.of("input", "é\n", "wait_seconds", 20)))
        .isEqualTo(ActionResult.ok("é\n[Process " + id + " is running.]"));
    assertThat(act(id, "read", Map.of("wait_seconds", 0)).output()).startsWith("[Process");
    assertThatThrownBy(() -> act(id, "read", Map.of("input", "a"))).hasMessageContaining("write");
    assertThat(act(id, "write", Map.of("close_input", true, "until_exit", true)))
        .isEqualTo(ActionResult.error("bye\n[Process " + id + " exited with code 3.]"));
    assertThat(act(id, "write", Map.of("input", "a")).output()).contains("has ended");
  }

  @Test
  void neitherAFloodOfOutputNorUnreadInputHoldsAnythingUp() throws Exception {
    String id = start("echo; read; yes é | head -n 20000000; echo last; touch flooded; sleep 50");
    act(id, "write", Map.of("input", "\n", "wait_seconds", 0));
    session.prepare("until [ -e flooded ]; do sleep 0.05; done");

    assertThat(act(id, "read", Map.of()).output())
        .hasSizeLessThan(BuiltIn.MEBIBYTE + 200)
        .contains("characters of output are left out", "é\nlast\n")
        .doesNotContain("\uFFFD");
    var large = Map.of("input", "x".repeat(700_000), "wait_seconds", 0);
    assertThat(act(id, "write", large).status()).isEqualTo(ActionResult.Status.OK);
    assertThat(act(id, "write", large).output()).contains("has not read its earlier input");
    assertThat(act(id, "cancel", Map.of()).output()).endsWith(id + " was cancelled.]");
  }

  @Test
  void theTimeOutApplies() throws Exception {
    var arguments = Map.of("command", "echo; sleep 50", "background", true, "timeout_seconds", 1);
    String id = idIn(session.call("shell", arguments));

    assertThat(act(id, "read", Map.of("until_exit", true)).output())
        .contains("timed out after 1 s");
  }

  @Test
  void aTurnHasAtMostEightAndNoneOutlastsIt() throws Exception {
    String command = "exec flock --shared held sh -c 'echo; sleep 50'";
    String first = start(command);
    for (int i = 1; i < Processes.MOST_RUNNING; i++) {
      start(command);
    }
    assertThat(session.call("shell", Map.of("command", "touch ran", "background", true)).output())
        .contains("which is the limit", first);
    act(first, "cancel", Map.of());
    String last = start(command);
    assertThat(session.shell("flock -n held true").status()).isEqualTo(ActionResult.Status.ERROR);

    assertThat(session.endTurn()).hasSize(8).contains(last + " (" + command + ")");

    session.prepare("flock -n held true; [ ! -e ran ]");
    assertThatThrownBy(() -> act(last, "read", Map.of()))
        .hasMessage("Process " + last + " was killed when its turn ended. None is running.");
  }

  @Test
  void aRefusedConnectionIsToldWithTheOutputOfItsProcess() throws Exception {
    session.role = Roles.with("network: [\"127.0.0.1:9\"]");
    String id =
        start("echo; read; socat - PROXY:127.0.0.1:127.0.0.1:9,proxyport=${HTTP_PROXY##*:}");

    assertThat(act(id, "write", Map.of("input", "\n", "until_exit", true)).output())
        .contains("[No connection to 127.0.0.1:9: rule 1 forbids it]");
  }

  private String start(String command) throws InterruptedException {
    return idIn(session.call("shell", Map.of("command", command, "background", true)));
  }

  private static String idIn(ActionResult started) {
    return started.output().replaceFirst("(?s).*\\[Process (\\w+) .*", "$1");
  }

  private ActionResult act(String id, String action, Map<String, ?> more)
      throws InterruptedException {
    Map<String, Object> arguments = new HashMap<>(more);
    arguments.putAll(Map.of("id", id, "action", action));
    return session.call("process", arguments);
  }
}
