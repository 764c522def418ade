package dev.reeve.agent.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.config.Config;
import dev.reeve.sandbox.Mount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfiguredMountsTest {
  @TempDir Path root;

  @ParameterizedTest
  @CsvSource({
    "var, holds Reeve's home",
    "var/reeve/sessions, no agent may read",
    "opt, holds Reeve's tools",
    "opt/tools/bin, is inside Reeve's tools",
    "usr, holds Reeve's own installation",
    "usr/reeve/lib, is inside Reeve's own installation",
    "user, holds your whole home directory"
  })
  void nothingThatGovernsAnAgentIsWritableEvenThroughALink(String name, String cause)
      throws IOException {
    Path directory = Files.createDirectories(root.resolve(name));
    Path link = Files.createSymbolicLink(root.resolve("link"), directory);

    assertThatThrownBy(() -> writable(directory)).hasMessageContaining(cause);
    assertThatThrownBy(() -> writable(link)).hasMessageContaining(cause);
  }

  @Test
  void aDirectoryInTheUsersHomeMayBeWritable() throws IOException {
    Path fixtures = Files.createDirectories(root.resolve("user/fixtures"));

    assertThat(writable(fixtures)).containsExactly(Mount.writable(fixtures));
  }

  private List<Mount> writable(Path path) throws IOException {
    Path home = Files.createDirectories(root.resolve("var/reeve"));
    var environment = Map.of("HOME", root + "/user", "REEVE_INSTALL", root + "/usr/reeve");
    return ConfiguredMounts.of(
        new Config.Jail(Duration.ofSeconds(1), List.of(), List.of(path), Map.of()),
        new Jails.Host(home, home, home, root.resolve("opt/tools"), environment, Set::of));
  }
}
