package dev.reeve.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to the default backend. */
@Timeout(60)
class BubblewrapTest {
  @TempDir Path root;
  private Machine machine;

  @BeforeEach
  void setUp() throws IOException {
    machine = new Machine(root);
  }

  @Test
  void aJailHasAUserNamespaceOfItsOwnAndCanMakeNoOther() throws Exception {
    String namespace = "readlink /proc/self/ns/user";
    assertThat(machine.succeeds(namespace)).isNotEqualTo(machine.outside(namespace).output());
    machine.deniesOnlyInside("unshare --user true");

    machine.network = new Network.Allowlist(List.of(), (_, _) -> Optional.empty());
    machine.deniesOnlyInside("unshare --user true");
  }

  @Test
  void aFileCanBeAddedToEtc() throws Exception {
    machine.prepare("echo added > ~/tool.conf");
    machine.mounts.add(
        new Mount(machine.userHome.resolve("tool.conf"), Path.of("/etc/tool/conf"), false));

    assertThat(machine.succeeds("cat /etc/tool/conf; test ! -w /etc")).isEqualTo("added\n");
  }

  @Test
  void aReusedPidIsSpared() throws Exception {
    Path directory = machine.reeveHome.resolve("run/jails/running");
    Process bystander = new ProcessBuilder("cat").start();
    try {
      new JailRecords(directory, (_, _) -> {}).add("a", bystander.pid(), "jail-of-before");
      machine.sandbox().reap("a");

      bystander.getOutputStream().close();
      assertThat(bystander.waitFor()).isZero();
      assertThat(directory).isEmptyDirectory();
    } finally {
      bystander.destroyForcibly();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1000})
  void rootAndAnOrdinaryUserCanBothJail(int uid) throws Exception {
    List<String> asUser = List.of("unshare", "--map-user=" + uid, "--map-group=" + uid);
    Process worker = Worker.start(asUser, root, Kind.BWRAP, "a", "touch made && id -u");
    try {
      assertThat(Worker.firstLine(worker.getInputStream())).isEqualTo(Integer.toString(uid));
    } finally {
      worker.destroyForcibly().waitFor();
    }
  }

  @Test
  void partsOfReevesHomeCanBeMountedAnywhere() throws Exception {
    Path cache = Files.createDirectories(machine.reeveHome.resolve("caches/app"));
    Path made = Files.writeString(machine.reeveHome.resolve("made"), "made\n");
    Files.writeString(machine.reeveHome.resolve("token"), "secret");
    machine.mounts.add(Mount.writable(cache));
    Path settings = machine.reeveHome.resolve("session/home/.m2/settings.xml");
    Stream.of(settings, Path.of("/etc/ssl/certs/ca-certificates.crt"), Path.of("/etc/os-release"))
        .forEach(target -> machine.mounts.add(new Mount(made, target, false)));

    assertThat(
            machine.succeeds(
                """
                cat ~/.m2/settings.xml /etc/ssl/certs/ca-certificates.crt /etc/os-release
                cd '%s'; echo kept > file; ls ../..\
                """
                    .formatted(cache)))
        .isEqualTo("made\nmade\nmade\ncaches\nsession\n");
    assertThat(cache.resolve("file")).hasContent("kept");
  }

  @Test
  void aMountThatWasLedAstrayIsFoundOut() {
    String workspace = "1 0 0:1 / / ro -\n2 1 8:1 /me/my\\040app /me/my\\040app rw -\n";
    Path git = Path.of("/me/my app/.git");

    new MountCheck(workspace + "3 2 8:1 /me/my\\040app/.git /me/my\\040app/.git rw -")
        .require(git, true);
    for (String astray :
        List.of(
            "3 2 8:1 /me/.ssh /me/my\\040app/.git rw -",
            "3 2 8:2 /me/my\\040app/.git /me/my\\040app/.git rw -",
            "3 2 8:1 /me/my\\040app/.git /me/my\\040app/elsewhere rw -")) {
      assertThatThrownBy(() -> new MountCheck(workspace + astray).require(git, true))
          .hasMessageContaining("changed while the jail was built");
    }
  }
}
