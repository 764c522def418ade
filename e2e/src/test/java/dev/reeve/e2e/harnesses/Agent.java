package dev.reeve.e2e.harnesses;

import static dev.reeve.e2e.base.Names.unique;

import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The harnesses, each with its provider in the rig and the names of its own tools. */
public enum Agent {
  NATIVE("chat") {
    @Override
    public Call shell(String command) {
      return Call.shell(command);
    }

    @Override
    public Call write(Path file, String content) {
      return Call.writeFile(file, content);
    }
  },
  CLAUDE("claude") {
    @Override
    public Call shell(String command) {
      return Call.of("Bash", Map.of("command", command));
    }

    @Override
    public Call write(Path file, String content) {
      return Call.of("Write", Map.of("file_path", file.toString(), "content", content));
    }
  },
  CODEX("responses") {
    @Override
    public Call shell(String command) {
      return Call.of("exec_command", Map.of("cmd", command, "timeout_ms", 600_000));
    }

    @Override
    public Call write(Path file, String content) {
      String added = content.replaceAll("(?m)^", "+");
      return Call.custom(
          "apply_patch", "*** Begin Patch\n*** Add File: " + file + "\n" + added + "*** End Patch");
    }

    @Override
    public Call tracker(String tool, String title) {
      return Call.namespaced("mcp__tracker", tool, Map.of("title", title));
    }
  },
  OPENCODE("chat") {
    @Override
    public Call shell(String command) {
      return Call.of("bash", Map.of("command", command));
    }

    @Override
    public Call write(Path file, String content) {
      return Call.of("write", Map.of("filePath", file.toString(), "content", content));
    }
  };

  private static final Map<String, String> BINARIES =
      Map.of(
          "claude", "@anthropic-ai/claude-code-linux-x64/claude",
          "codex", "@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex",
          "opencode", "opencode-linux-x64/bin/opencode");

  static final String QUICK_OR_ALL = "dev.reeve.e2e.harnesses.Agent#quickOrAll";
  static final String QUICK_OR_ALL_CLIS = QUICK_OR_ALL + "Clis";

  private final String provider;

  Agent(String provider) {
    this.provider = provider;
  }

  /** OpenCode takes seconds to start, so the tests that use this have it only at full size. */
  public static Stream<Agent> quickOrAll() {
    return Size.of(Stream.of(NATIVE, CLAUDE, CODEX), Stream.of(values()));
  }

  /** The same without the native harness. */
  public static Stream<Agent> quickOrAllClis() {
    return quickOrAll().filter(agent -> agent != NATIVE);
  }

  /** Puts the pinned CLIs on the PATH of a Reeve that is yet to start. */
  public static void installAll(Reeve reeve) {
    Path bin = reeve.machine().userHome().resolve("clis");
    Unchecked.get(() -> Files.createDirectories(bin));
    for (String name : BINARIES.keySet()) {
      Unchecked.get(() -> Files.createSymbolicLink(bin.resolve(name), binary(name)));
    }
    reeve.machine().environment().compute("PATH", (_, path) -> bin + ":" + path);
  }

  /** A command that waits until Claude Code has saved this text in its conversation's file. */
  static String untilClaudeSaves(String text) {
    // The brackets keep the pattern from finding itself.
    return "until grep -qs '[%c]%s' $CLAUDE_CONFIG_DIR/projects/*/*.jsonl; do sleep 0.05; done; "
        .formatted(text.charAt(0), text.substring(1));
  }

  public static Path binary(String harness) {
    String peers = Objects.requireNonNull(System.getenv("REEVE_TEST_PEERS"), "REEVE_TEST_PEERS");
    return Path.of(peers, BINARIES.get(harness));
  }

  public abstract Call shell(String command);

  /** Creates a file, whose content ends with a line break. */
  public abstract Call write(Path file, String content);

  /** A call of one of the tracker's tools. */
  public Call tracker(String tool, String title) {
    return Call.of("mcp__tracker__" + tool, Map.of("title", title));
  }

  public String harness() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String runtime(Script script) {
    return harness() + ":" + provider + "/" + script.name();
  }

  /** A session of a new role on this harness. Each setting is a line of its front matter. */
  public Session session(Reeve reeve, Script script, String... settings) {
    return sessionOn(runtime(script), reeve, settings);
  }

  /** The same on any runtime string. */
  public static Session sessionOn(String runtime, Reeve reeve, String... settings) {
    String role = unique("role");
    reeve
        .machine()
        .write(
            reeve.roleFile(role),
            "---\nruntime: %s\nmcp: [tracker]\n%s\n---\nYou are under test.\n"
                .formatted(runtime, String.join("\n", settings)));
    return reeve.session(role);
  }
}
