package dev.reeve.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;

@Timeout(60)
@Conformance
class LifetimeTest {
  private final String name = "sleeper-" + UUID.randomUUID();

  /** Two named processes, one of which has left the session and ignores SIGTERM. */
  private final String sleepers =
      """
      mkfifo /tmp/%1$s
      (setsid bash -c 'trap "" TERM; exec -a %1$s sleep 50 3>/tmp/%1$s' &)
      exec 3</tmp/%1$s
      (exec -a %1$s sleep 50) &
      echo started
      """
          .formatted(name);

  @TempDir Path root;
  @Parameter Kind kind;
  private Machine machine;

  @BeforeEach
  void setUp() throws IOException {
    machine = new Machine(root, kind);
  }

  @AfterEach
  void noContainerIsLeftEvenStopped() {
    if (kind == Kind.PODMAN) {
      await().forever().until(() -> !Podman.commands().contains(name));
    }
  }

  @Test
  void aProcessTalksBothWaysAfterTheThreadThatStartedItHasEnded() throws Exception {
    var starting = new FutureTask<>(() -> machine.start("a", "cat; exit 3"));
    Thread.ofPlatform().start(starting).join();

    try (JailedProcess jail = starting.get()) {
      for (int sent : List.of(1, 0x10, 0x11, 0)) {
        jail.stdin().write(sent);
        jail.stdin().flush();
        assertThat(jail.stdout().read()).isEqualTo(sent);
      }
      jail.stdin().close();
      assertThat(jail.waitFor()).isEqualTo(new JailedProcess.Exit(3, false));
    }
  }

  @Test
  void nothingOutlivesTheCommand() throws Exception {
    try (JailedProcess jail = machine.start("a", sleepers + "read line")) {
      awaitSleepers(jail.stdout());
      jail.stdin().close();
      jail.waitFor();

      assertThat(survivors()).isZero();
    }
  }

  @Test
  void nothingOutlivesAKill() throws Exception {
    try (JailedProcess jail = machine.start("a", sleepers + "wait")) {
      awaitSleepers(jail.stdout());
      jail.kill();

      assertThat(survivors()).isZero();
      assertThat(jail.waitFor()).isEqualTo(new JailedProcess.Exit(137, false));
    }
  }

  @Test
  void nothingOutlivesATimeOut() throws Exception {
    machine.timeout = Duration.ofSeconds(3);
    try (JailedProcess jail = machine.start("a", sleepers + "wait")) {
      assertThat(jail.waitFor().timedOut()).isTrue();
      assertThat(Worker.firstLine(jail.stdout())).isEqualTo("started");
      assertThat(survivors()).isZero();
    }
  }

  @Test
  void anInterruptDuringTheStartLeavesNothing() throws Exception {
    for (int attempt = 0; attempt < (kind == Kind.BWRAP ? 10 : 2); attempt++) {
      Thread.currentThread().interrupt();
      assertThatThrownBy(() -> machine.inside("exec -a " + name + " sleep 50"))
          .isInstanceOf(InterruptedException.class);
    }

    assertThat(commandLines().filter(line -> line.contains(name))).isEmpty();
  }

  @Test
  void nothingOutlivesAKilledWorker() throws Exception {
    Process worker = Worker.start(List.of(), root, kind, "a", sleepers + "wait");
    try {
      awaitSleepers(worker.getInputStream());
      worker.toHandle().destroyForcibly();

      await().forever().until(() -> survivors() == 0);
    } finally {
      worker.destroyForcibly();
    }
  }

  @Test
  void aFrozenWorkersJailIsReapedAndOtherOwnersAreSpared() throws Exception {
    Process worker = Worker.start(List.of(), root, kind, "session/a", sleepers + "wait");
    try (JailedProcess other = machine.start("session/ab", "cat")) {
      awaitSleepers(worker.getInputStream());
      machine.prepare("kill -STOP " + worker.pid());
      machine.sandbox().reap("session/a");

      assertThat(survivors()).isZero();
      other.stdin().close();
      assertThat(other.waitFor().code()).isZero();
    } finally {
      worker.destroyForcibly();
    }
  }

  private void awaitSleepers(InputStream output) throws IOException {
    assertThat(Worker.firstLine(output)).isEqualTo("started");
    await().forever().pollInterval(Duration.ofMillis(10)).until(() -> survivors() == 2);
  }

  private long survivors() {
    return commandLines().filter(line -> line.startsWith(name)).count();
  }

  private static Stream<String> commandLines() {
    return ProcessHandle.allProcesses().map(process -> ProcessTree.read(process.pid(), "cmdline"));
  }
}
