package dev.reeve.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HomeTest {
  private Home home;

  @BeforeEach
  void prepare(@TempDir Path directory) {
    home = Home.at(directory.resolve("my home"));
    home.prepare();
  }

  @Test
  void isFoundFromTheEnvironment() {
    assertThat(Home.from(Map.of("HOME", "/u")).root()).hasToString("/u/.reeve");
    assertThat(Home.from(Map.of("HOME", "/u", "REEVE_HOME", "~/b")).root()).hasToString("/u/b");
    assertThat(Home.from(Map.of("REEVE_HOME", "b")).root())
        .isEqualTo(Path.of("b").toAbsolutePath());
  }

  @Test
  void preparingAgainKeepsWhatIsThereAndMakesItPrivate() throws IOException {
    Files.writeString(home.config(), "mine");
    Files.setPosixFilePermissions(home.root(), PosixFilePermissions.fromString("rwxr-xr-x"));

    home.prepare();

    assertThat(home.config()).hasContent("mine");
    assertThat(mode(home.root())).isEqualTo("rwx------");
  }

  @Test
  void racingReadersGetOnePrivateToken() throws IOException {
    var tokens = IntStream.range(0, 16).parallel().mapToObj(_ -> home.token(Map.of())).distinct();

    assertThat(tokens).singleElement().asString().hasSize(48);
    assertThat(mode(home.root().resolve("token"))).isEqualTo("rw-------");
  }

  @Test
  void aTokenInTheEnvironmentWinsAndIsNotStored() {
    assertThat(home.token(Map.of("REEVE_API_TOKEN", "given"))).isEqualTo("given");
    assertThat(home.root().resolve("token")).doesNotExist();
  }

  @Test
  void anEmptiedTokenFileIsNoToken() throws IOException {
    Files.writeString(home.root().resolve("token"), "\n");

    assertThatThrownBy(() -> home.token(Map.of())).hasMessageContaining("token is empty");
  }

  @Test
  void aHomeFromANewerReleaseIsRefused() throws IOException {
    Files.writeString(home.root().resolve("format"), "2\r\n");

    assertThatThrownBy(home::prepare).hasMessageContaining("from a newer Reeve");
  }

  @Test
  void aSecondLockNamesTheHolder() {
    try (var _ = home.lock()) {
      home.recordServer(7421, Map.of());

      assertThatThrownBy(home::lock).hasMessageContainingAll("already running", ":7421");
    }
    home.lock().close();
  }

  @Test
  void aRecordLapsesWhenAnotherProcessHasThePid() throws IOException {
    long pid = ProcessHandle.current().pid();
    home.recordServer(7421, Map.of(RunningServer.BACKGROUND_VARIABLE, "1"));
    assertThat(home.runningServer()).contains(new RunningServer(pid, 7421, true));

    Files.writeString(home.run().resolve("server"), pid + " 7421 true earlier-boot/5");

    assertThat(home.runningServer()).isEmpty();
  }

  @Test
  void aConfigurationIsUnappliedOnlyIfSavedAfterARunningServersStart() throws IOException {
    Files.writeString(home.config(), "");
    assertThat(home.hasUnappliedConfig()).isFalse();
    home.recordServer(7421, Map.of());
    assertThat(home.hasUnappliedConfig()).isFalse();

    Files.setLastModifiedTime(home.run().resolve("server"), FileTime.fromMillis(1000));

    assertThat(home.hasUnappliedConfig()).isTrue();
  }

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}
