package dev.reeve.base.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.failure.Failure;
import dev.reeve.sandbox.ContainerSettings;
import dev.reeve.sandbox.User;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SandboxBackendTest {
  @TempDir Path home;

  @Test
  void everyKeyIsRead() throws IOException {
    assertThat(
            read(
                "backend: auto, image: 'a/b:1', user: '7:8', cpus: 0.5, memory: 1.5 GiB, workspace: { path: /work/, mode: read-only }"))
        .isEqualTo(
            new ContainerSettings(
                List.of("docker", "podman"),
                "a/b:1",
                new User(7, 8),
                Path.of("/work"),
                false,
                new BigDecimal("0.5"),
                3L << 29));
    assertThat(read("backend: bwrap")).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"cpus: 1", "memory: 1g", "user: 1", "image: a", "workspace: { mode: read-only }"})
  void whatBubblewrapCannotEnforceIsUnsupported(String setting) {
    assertThatThrownBy(() -> read(setting))
        .hasMessageContaining("unsupported with bwrap")
        .matches(e -> ((Failure) e).code().equals("unsupported"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cpus: 1                                 | "image" is missing
          image: --privileged                     | the name of an image
          image: a, user: node                    | by number
          image: a, cpus: 0                       | number of cores
          image: a, memory: 512                   | such as 512m
          image: a, workspace: { path: / }        | such as /workspace
          image: a, workspace: { path: /x/../app }| needs /app
          """)
  void aBadValueIsNamed(String settings, String words) {
    assertThatThrownBy(() -> read("backend: podman, " + settings)).hasMessageContaining(words);
  }

  private ContainerSettings read(String settings) throws IOException {
    Path file = Files.writeString(home.resolve("reeve.yaml"), "sandbox: { " + settings + " }");
    return ConfigFile.load(file).sandbox().containers();
  }
}
