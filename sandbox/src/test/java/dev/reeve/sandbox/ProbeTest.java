package dev.reeve.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.SAME_THREAD)
class ProbeTest {
  private static final String COMPLAINT = "bwrap: setting up uid map: Permission denied";

  @TempDir Path root;

  @Test
  void aMissingBwrapIsNamed() {
    assertThatThrownBy(sandbox()::probe).hasMessageContaining("bin/bwrap is missing");
  }

  @Test
  void bwrapsComplaintIsPassedOnWithAFix() throws IOException {
    for (String program : List.of("bwrap", "socat")) {
      Files.setPosixFilePermissions(
          write("tools/bin/" + program, "#!/bin/sh\necho '" + COMPLAINT + "' >&2; exit 1\n"),
          PosixFilePermissions.fromString("rwx------"));
    }

    assertThatThrownBy(sandbox()::probe).hasMessageContainingAll(COMPLAINT + "\n", "namespaces");
  }

  @Test
  void theFixFitsTheHost() throws IOException {
    assertThat(diagnosis()).contains("seccomp");
    write("proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1\n");
    assertThat(diagnosis()).contains("\"/tools/bwrap\" flags=(unconfined)", "apparmor_parser");
    write(".dockerenv", "");
    assertThat(diagnosis()).contains("seccomp=unconfined", "On its host");
    write("proc/sys/kernel/unprivileged_userns_clone", "0\n");
    assertThat(diagnosis()).contains("kernel.unprivileged_userns_clone=1");
    write("proc/sys/user/max_user_namespaces", "0\n");
    assertThat(diagnosis()).contains("user.max_user_namespaces=");
  }

  @Test
  void onlyListedWorldReadableFilesReachTheJailsEtc() throws IOException {
    for (String name :
        List.of("ssl/certs/ca.pem", "ssl/private/key", "npmrc", "ssl/certs/password")) {
      Files.setPosixFilePermissions(
          write("etc/" + name, "x"),
          PosixFilePermissions.fromString(name.endsWith("password") ? "rw-------" : "rw-r--r--"));
    }
    Path first = new EtcCopy(root.resolve("etc"), root.resolve("copies")).get().directory();

    assertThat(first.resolve("ssl/certs/ca.pem")).hasContent("x");
    assertThat(Stream.of("ssl/private", "npmrc", "ssl/certs/password").map(first::resolve))
        .noneMatch(Files::exists);

    write("etc/ssl/certs/ca.pem", "renewed");
    var restarted = new EtcCopy(root.resolve("etc"), root.resolve("copies"));
    restarted.dropOutdated();
    assertThat(restarted.get().directory().resolve("ssl/certs/ca.pem")).hasContent("renewed");
    assertThat(first).doesNotExist();
  }

  private Sandbox sandbox() {
    Path home = root.resolve("home");
    return new Bubblewrap(
        new Sandbox.Host(home, home.resolve("run"), root.resolve("tools"), Map.of(), Set::of));
  }

  private String diagnosis() {
    return Diagnosis.of(COMPLAINT, Path.of("/tools/bwrap"), root);
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    return Files.writeString(root.resolve(name), text);
  }
}
