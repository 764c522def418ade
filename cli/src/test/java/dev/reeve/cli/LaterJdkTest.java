package dev.reeve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which of the machine's JDKs the launcher takes. Each is a stand-in that tells only its name. */
class LaterJdkTest {
  private static final String OFFERS =
      """
      set -euo pipefail
      . launcher/tools.sh
      prefix=$0/tools
      mkdir -p "$prefix/lib"
      while (($#)); do
        JAVA_HOME=$(mktemp -d -p "$0")
        mkdir "$JAVA_HOME/bin"
        printf 'JAVA_VERSION="%s"\\nIMPLEMENTOR="%s"\\n' "$1" "$2" >"$JAVA_HOME/release"
        printf '#!/bin/sh\\necho %s %s\\n' "$1" "$2" | tee "$JAVA_HOME"/bin/java{,c} >/dev/null
        chmod +x "$JAVA_HOME"/bin/*
        adopt_later_jdk
        rm -r "$JAVA_HOME"
        "$prefix/lib/later-jvm/bin/java" 2>/dev/null || echo none
        shift 2
      done
      """;

  @Test
  void onlyAFixedHotSpotIsTakenEvenAfterAnotherWasRefused(@TempDir Path root) throws IOException {
    Process shell =
        new ProcessBuilder(
                "bash",
                "-c",
                OFFERS,
                root.toString(),
                "25.0.2",
                "Server VM",
                "26.0.3",
                "Server VM",
                "25.0.3",
                "OpenJ9 VM",
                "25.0.10",
                "Server VM")
            .redirectErrorStream(true)
            .start();

    assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8).lines())
        .containsExactly("none", "none", "none", "25.0.10 Server VM");
  }
}
