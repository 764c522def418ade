package dev.reeve.resource.revision;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** A person's shell, with git and nothing of this machine's user. */
final class Shell {
  static final Path BIN = Path.of(System.getenv("REEVE_TOOLS"), "bin");

  private Shell() {}

  static String run(Path root, String script) throws IOException, InterruptedException {
    var builder =
        new ProcessBuilder("/bin/bash", "-ec", script)
            .directory(root.toFile())
            .redirectErrorStream(true);
    builder.environment().clear();
    builder
        .environment()
        .putAll(
            Map.of(
                "PATH",
                BIN + ":/usr/bin:/bin",
                "EMAIL",
                "t@example.org",
                "GIT_AUTHOR_NAME",
                "T",
                "GIT_COMMITTER_NAME",
                "T"));
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).stripTrailing();
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
