package dev.reeve.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Machine;
import dev.reeve.e2e.rig.Reeve;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Scripts stand in for systemctl and loginctl, which would change the developer's own login. */
@Tag("release")
class ServiceTest {
  @AutoClose private final Reeve reeve = new Reeve();
  private final Machine machine = reeve.machine();
  private final Map<String, String> environment = machine.environment();
  private final Path programs = machine.newDirectory();
  private final Path calls = programs.resolve("calls");
  private final Path unit = machine.userHome().resolve(".config/systemd/user/reeve.service");

  @BeforeEach
  void scriptSystemd() throws IOException {
    environment.put("PATH", programs + ":/usr/bin:/bin");
    script("systemctl", "");
    script("loginctl", "");
  }

  @Test
  void theServiceGetsTheKeysThatReeveReadsAndNoOthers() throws IOException {
    Path variables = machine.write(reeve.home().resolve("service.env"), "MINE=1\nEXTRA=\"a\nb\"");
    environment.put("EXTRA", "say \"$x\"");
    environment.put("UNRELATED_TOKEN", "private");

    String said = reeve.run("service", "install", "--no-start", "--env", "EXTRA").expect(0);

    assertThat(Files.readString(variables))
        .startsWith("MINE=1\nEXTRA=\"say \\\"\\$x\\\"\"\n")
        .contains(Reeve.KEY_VARIABLE + "=\"" + Reeve.KEY + "\"\n", "\nREEVE_PORT=")
        .doesNotContain("UNRELATED_TOKEN");
    assertThat(Files.getPosixFilePermissions(variables))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(said + Files.readString(unit))
        .contains("WantedBy=default.target")
        .doesNotContain(Reeve.KEY);
    assertThat(calls).doesNotExist();
  }

  @Test
  void itSaysSoWhenItWouldNotOutliveLogout() throws IOException {
    script("loginctl", "echo Access denied; exit 1");

    Command.Exit refused = reeve.run("service", "install");

    refused.expect(1);
    assertThat(refused.err()).contains("Access denied", "sudo loginctl enable-linger");
    assertThat(Files.readString(calls)).doesNotContain("systemctl");
  }

  @Test
  @Tag("full")
  void installingLingersStartsAndWaitsAndUninstallingKeepsTheData() throws IOException {
    script("systemctl", "[ $2 != show ] || echo running");

    Command install = reeve.start("service", "install", "--json");
    install.awaitOutput("service.env");
    reeve.up();
    assertThat(install.finish().json().text("unit")).isEqualTo("reeve.service");
    reeve.run("service", "uninstall").expect(0);

    assertThat(Files.readString(calls))
        .containsSubsequence(
            "loginctl enable-linger",
            "--user daemon-reload",
            "--user enable reeve.service",
            "--user restart reeve.service",
            "--user disable --now reeve.service");
    assertThat(unit).doesNotExist();
    assertThat(reeve.home().resolve("service.env")).doesNotExist();
    assertThat(reeve.home().resolve("data")).isNotEmptyDirectory();
  }

  @Test
  @Tag("full")
  void systemdAcceptsTheUnitOfAHomeWithAnAwkwardPath() {
    environment.put("REEVE_HOME", machine.userHome() + "/100% \"mine\" [$HOME]");
    environment.put("XDG_RUNTIME_DIR", machine.newDirectory().toString());

    Json written = reeve.run("service", "install", "--no-start", "--json").json();

    assertThat(written.text("unit")).matches("reeve-\\p{XDigit}{8}\\.service");
    Command.Exit verified =
        machine.run("systemd-analyze", "--user", "verify", written.text("file"));
    assertThat(verified.expect(0) + verified.err()).isEmpty();
  }

  private void script(String name, String body) throws IOException {
    String text = "#!/bin/sh\necho %s \"$@\" >>%s\n%s\n".formatted(name, calls, body);
    Files.setPosixFilePermissions(
        machine.write(programs.resolve(name), text), PosixFilePermissions.fromString("rwx------"));
  }
}
