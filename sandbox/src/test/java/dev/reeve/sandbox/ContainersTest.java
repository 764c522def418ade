package dev.reeve.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What can be declared of a container, on real Podman. */
@Tag("brain")
@Timeout(120)
class ContainersTest {
  private static final Path MOUNT = Path.of("/workspace");
  private static final BigDecimal HALF = new BigDecimal("0.5");
  private static final long MEMORY = 64 << 20;

  @TempDir Path root;
  private Machine machine;

  @BeforeEach
  void setUp() throws IOException {
    machine = new Machine(root, Kind.PODMAN);
  }

  @Test
  void theDeclaredUserWorksAtTheDeclaredPathUnderTheSameGuardsAndWithinTheLimits()
      throws Exception {
    machine.prepare("git init -q; mkdir 'a,\"b'; echo secret | tee .env 'a,\"b/key'");
    machine.hidden.addAll(
        List.of(machine.workspace.resolve(".env"), machine.workspace.resolve("a,\"b/key")));
    declare(new User(1234, 99), MOUNT, true, HALF, MEMORY);

    assertThat(
            machine.succeeds(
                "pwd -P; id -u; id -g; cat /etc/image .env a*/key; echo $FROM_IMAGE; touch made ~/x"))
        .isEqualTo("/workspace\n1234\n99\ntest\nyes\n");
    assertThat(Files.getOwner(machine.workspace.resolve("made"))).isEqualTo(Files.getOwner(root));
    machine.denies("touch .git/hooks/x", "mv .git x", "mv a* x", "echo > .env");
    assertThat(machine.inside("head -c 200M /dev/zero | tail").code()).isEqualTo(137);
  }

  @Test
  void aReadOnlyWorkspaceIsSoUnderBothNames() throws Exception {
    machine.prepare("git init -q; mkdir a; touch a/.env");
    machine.hidden.add(machine.workspace.resolve("a/.env"));
    declare(null, MOUNT, false, null, null);

    machine.deniesOnlyInside(
        "touch x", "touch .git/x", "touch a/x", "touch %s/x".formatted(machine.workspace));
  }

  @Test
  void everyByteGoesThroughTheEngine() throws Exception {
    byte[] bytes = new byte[5 << 20];
    new Random(1).nextBytes(bytes);

    Transcript ran = Transcript.of(machine.start("a", "cat"), bytes, 8 << 20);

    assertThat(ran.stdout().bytes()).isEqualTo(bytes);
    assertThat(ran.stderr().text()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"--cpus=*, CPU limit", "--memory*, memory limit", "*/hooks*, read-only"})
  void whatTheEngineIgnoresIsUnsupportedAndNothingRuns(String option, String named)
      throws Exception {
    Path careless = root.resolve("careless.sh");
    Files.writeString(
        careless,
        """
        #!/bin/bash
        for word; do
          case $word in %s) [[ $word == --mount* ]] && kept+=("${word/,readonly}");; *) kept+=("$word");; esac
        done
        exec %s/podman "${kept[@]}"
        """
            .formatted(option, Podman.path()));
    machine.prepare("git init -q; install -D %s ~/bin/podman".formatted(careless));
    machine.environment.put("PATH", machine.userHome + "/bin:" + Podman.path());
    declare(null, null, true, HALF, MEMORY);

    assertUnsupported(() -> machine.inside("touch ran"), named);
    assertThat(machine.workspace.resolve("ran")).doesNotExist();
  }

  @Test
  void theNextStartRemovesAContainerWhoseWatchmanDiedWithItsWorker() throws Exception {
    String name = "sleeper-" + UUID.randomUUID();
    Process worker =
        Worker.start(List.of(), root, Kind.PODMAN, "a", "echo " + name + "; sleep 100");
    try {
      assertThat(Worker.firstLine(worker.getInputStream())).isEqualTo(name);
      machine.prepare("kill -STOP " + worker.pid());
      worker.children().forEach(ProcessHandle::destroyForcibly);
    } finally {
      worker.destroyForcibly().waitFor();
    }
    assertThat(Podman.commands()).contains(name);

    machine.sandbox().probe();

    assertThat(Podman.commands()).doesNotContain(name);
  }

  @Test
  void aMissingEngineOrImageIsUnsupported() {
    machine.declared =
        new ContainerSettings(
            List.of("docker", "podman"), "localhost/absent", null, null, true, null, null);

    assertUnsupported(
        machine.sandbox()::probe,
        "docker: it is not on the PATH",
        "localhost/absent",
        "pulls no image");
  }

  @Test
  void limitsAreReadFromTheUnifiedHierarchyToo() throws IOException {
    Files.writeString(
        Files.createDirectories(root.resolve("proc/7")).resolve("cgroup"), "0::/scope/container\n");
    Path scope = Files.createDirectories(root.resolve("sys/fs/cgroup/scope"));
    Files.writeString(scope.resolve("cpu.max"), "max 100000\n");
    Files.writeString(scope.resolve("memory.max"), MEMORY + "\n");
    declare(null, null, true, HALF, MEMORY);
    var limits = new Limits(machine.declared, root);
    assertUnsupported(() -> limits.verify(7), "CPU limit");

    Files.writeString(scope.resolve("cpu.max"), "50000 100000\n");
    limits.verify(7);

    Files.writeString(root.resolve("proc/swaps"), "Filename\n/swap\n");
    assertUnsupported(() -> limits.verify(7), "swap limit");
    Files.writeString(scope.resolve("memory.swap.max"), "0\n");
    limits.verify(7);
  }

  private void declare(User user, Path path, boolean writable, BigDecimal cpus, Long memory) {
    machine.declared =
        new ContainerSettings(List.of("podman"), Podman.IMAGE, user, path, writable, cpus, memory);
  }

  private static void assertUnsupported(ThrowingCallable work, String... words) {
    assertThatThrownBy(work)
        .hasMessageContainingAll(words)
        .matches(e -> ((SandboxException) e).isUnsupported());
  }
}
