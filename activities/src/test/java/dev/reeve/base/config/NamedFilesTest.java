package dev.reeve.base.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NamedFilesTest {
  @TempDir private Path directory;

  @Test
  void aFileThatComesCloseIsListedAndExplained() throws IOException {
    for (String file : List.of("QA.md", "b.MD", "c.md.txt", "my role.md", ".d.md", "e.md~")) {
      Files.createFile(directory.resolve(file));
    }
    NamedFiles files = NamedFiles.ofMarkdown(directory);

    assertThat(files.names()).containsExactly("QA", "b.MD", "c.md.txt", "my role");
    assertThat(files.advice("b", files.names())).isEqualTo("Rename b.MD to b.md.");
    assertThat(files.advice("c.md.txt", files.names())).isEqualTo("Rename c.md.txt to c.md.");
    assertThat(files.advice("qa", files.names())).isEqualTo("Did you mean \"QA\"?");
  }

  @ParameterizedTest
  @ValueSource(strings = {"reeve.yml", "Reeve.yaml", "REEVE.YAML", "reeve.yaml.txt"})
  void settingsUnderAnotherNameAreRefusedRatherThanIgnored(String name) throws IOException {
    Path config = directory.resolve("reeve.yaml");
    ConfigFile.createIfMissing(config);
    Files.createFile(directory.resolve("reeve.yaml.bak"));
    var _ = ConfigFile.load(config);
    Files.writeString(directory.resolve(name), "policy: { uncertainty: ask }");

    assertThatThrownBy(() -> ConfigFile.load(config))
        .hasMessageEndingWith(
            name + " is not read. Move its settings to reeve.yaml, and remove it.");
  }
}
