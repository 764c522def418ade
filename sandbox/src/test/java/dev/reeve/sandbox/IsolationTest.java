package dev.reeve.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;

@Timeout(60)
@Conformance
class IsolationTest {
  @Parameter Kind kind;
  private Machine machine;

  @BeforeEach
  void setUp(@TempDir Path root) throws IOException {
    machine = new Machine(root, kind);
  }

  @Test
  void theProbePassesOnAHostThatCanJail() throws Exception {
    machine.sandbox().probe();

    assertThat(machine.records()).isEmptyDirectory();
  }

  @Test
  void homesAndTheEnvironmentAreOutOfReach() throws Exception {
    machine.environment.put("PROVIDER_KEY", "dummy");
    machine.prepare("echo s > ~/notes; echo s > '%s/token'".formatted(machine.reeveHome));

    machine.deniesOnlyInside(
        "cat " + machine.userHome + "/notes",
        "cat '" + machine.reeveHome + "/token'",
        "grep -qs PROVIDER_KEY /proc/self/environ /proc/1/environ",
        "touch " + machine.userHome + "/new",
        "test -e /proc/" + ProcessHandle.current().pid() + "/status",
        "test -e /etc/shadow");
  }

  @Test
  void theJailHasNoPrivilegeAndNamespacesOfItsOwn() throws Exception {
    String namespaces = "cd /proc/self/ns; readlink pid ipc net uts mnt";

    assertThat(machine.succeeds(namespaces).lines().toList())
        .hasSize(5)
        .doesNotContainAnyElementsOf(machine.outside(namespaces).output().lines().toList());
    assertThat(machine.succeeds("cat /proc/self/status"))
        .contains("CapEff:\t0000000000000000", "NoNewPrivs:\t1", "NSsid:\t1\n");
    assertThat(
            machine.succeeds(
                "find /usr/bin /etc / -maxdepth 0 -writable; find /proc/sys -writable"))
        .isEmpty();
  }

  @Test
  void theWorkspaceHomeAndTempOutlastAProcess() throws Exception {
    machine.succeeds("echo a > file; echo b > ~/file; echo c > /tmp/file");

    assertThat(machine.succeeds("cat file ~agent/file /tmp/file; pwd"))
        .isEqualTo("a\nb\nc\n" + machine.workspace + "\n");
  }

  @Test
  void aMountedDirectoryIsReadOnlyAndHidesTheHomesBelowIt() throws Exception {
    Path root = Route.parent(machine.userHome);
    machine.prepare("echo shared > ../../data; echo s > ~/notes; echo s > .env");
    machine.mounts.add(Mount.readOnly(root));
    machine.hidden.add(machine.workspace.resolve(".env"));

    assertThat(machine.succeeds("cat ../../data .env; touch ok")).isEqualTo("shared\n");
    machine.deniesOnlyInside(
        "touch ../../data", "cat ../notes", "ls '" + machine.reeveHome + "/run/jails'");
  }

  @Test
  void reevesHomeStaysHiddenWhenTheUsersIsMounted() throws Exception {
    machine.prepare("echo n > ~/notes; echo s > '%s/token'".formatted(machine.reeveHome));
    machine.mounts.add(Mount.readOnly(machine.userHome));

    assertThat(machine.succeeds("cat ../notes")).isEqualTo("n\n");
    machine.deniesOnlyInside("cat '" + machine.reeveHome + "/token'");
  }

  @Test
  void aWorkspaceThatHoldsAHomeIsRefused() {
    machine.workspace = machine.userHome;

    assertThatThrownBy(() -> machine.inside("true")).hasMessageContaining("cannot be writable");
  }

  @Test
  void aMountThroughALinkInTheWorkspaceIsRefused() throws Exception {
    machine.prepare("mkdir ~/private; ln -s ~/private vendor");
    machine.mounts.add(Mount.readOnly(machine.workspace.resolve("vendor")));

    assertThatThrownBy(() -> machine.inside("true")).hasMessageContaining("could redirect");
  }

  @Test
  void aJailThatCannotBeBuiltRunsNothing() {
    machine.mounts.add(new Mount(machine.workspace, Machine.TOOLS.resolve("no-such-place"), false));

    assertThatThrownBy(() -> machine.inside("touch ran"))
        .isInstanceOf(SandboxException.class)
        .hasMessageContaining("no-such-place");
    assertThat(machine.workspace).isEmptyDirectory();
  }
}
