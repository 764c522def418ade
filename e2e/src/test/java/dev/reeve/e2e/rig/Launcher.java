package dev.reeve.e2e.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.base.Unchecked;
import dev.reeve.stack.Tools;
import java.nio.file.Path;
import java.util.Map;

/** The checkout's {@code ./reeve}, built before its first use. */
public final class Launcher {
  private static final Path SCRIPT = Path.of("..", "reeve").toAbsolutePath().normalize();

  private static boolean built;

  private Launcher() {}

  /** A build needs the developer's own environment, which no other command of a test gets. */
  static synchronized String path() {
    if (!built) {
      var build = new ProcessBuilder(SCRIPT.toString(), "--version").redirectErrorStream(true);
      Process process = Unchecked.get(build::start);
      String output = new String(Unchecked.get(process.getInputStream()::readAllBytes), UTF_8);
      int code = Unchecked.get(process::waitFor);
      assertThat(code).as(output).isZero();
      built = true;
    }
    return SCRIPT.toString();
  }

  /** What lets it find that build from another home directory. */
  static Map<String, String> environment() {
    return Map.of(
        "REEVE_TOOLS", tools().prefix().toString(),
        "REEVE_REHEARSE", System.getenv().getOrDefault("REEVE_REHEARSE", ""),
        "XDG_CACHE_HOME",
            System.getenv().getOrDefault("XDG_CACHE_HOME", System.getenv("HOME") + "/.cache"),
        // A server that lives for seconds never repays the optimising compiler.
        "REEVE_JAVA_OPTS", Size.of("-XX:TieredStopAtLevel=1", ""));
  }

  public static Tools tools() {
    return Tools.from(System.getenv());
  }
}
