package dev.reeve.resource.program;

import dev.reeve.base.config.Suggestion;
import dev.reeve.base.failure.Failure;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The vendors' agents that Reeve can run, and how npm ships each. */
public enum Cli {
  CLAUDE("claude", "Claude Code", "2.1.361"),
  CODEX("codex", "Codex", "0.182.0"),
  OPENCODE("opencode", "OpenCode", "1.19.6");

  private static final boolean ARM = System.getProperty("os.arch").equals("aarch64");
  private static final String PLATFORM = ARM ? "linux-arm64" : "linux-x64";

  private final String harness;
  private final String title;
  private final String pinnedVersion;

  Cli(String harness, String title, String pinnedVersion) {
    this.harness = harness;
    this.title = title;
    this.pinnedVersion = pinnedVersion;
  }

  /** Empty for a harness that is no CLI. */
  public static Optional<Cli> of(String harness) {
    return Arrays.stream(values()).filter(cli -> cli.harness.equals(harness)).findAny();
  }

  /**
   * For a name that a user typed.
   *
   * @throws Failure {@code unknown_harness}
   */
  public static Cli named(String name) {
    List<String> names = Arrays.stream(values()).map(Cli::harness).toList();
    return of(name)
        .orElseThrow(() ->
            Failure.notFound(
                "unknown_harness",
                "No CLI is named \"" + name + "\". " + Suggestion.among(name, names)));
  }

  /** Its name in a runtime string, which is also its command. */
  public String harness() {
    return harness;
  }

  public String title() {
    return title;
  }

  /** The version that Reeve is tested with, and installs. */
  public String pinnedVersion() {
    return pinnedVersion;
  }

  /** The directory under {@code node_modules} that holds this machine's binary. */
  String platformPackage() {
    return switch (this) {
      case CLAUDE -> "@anthropic-ai/claude-code-" + PLATFORM;
      case CODEX -> "@openai/codex-" + PLATFORM;
      case OPENCODE -> "opencode-" + PLATFORM;
    };
  }

  /** Codex publishes its binaries as versions of one package, which are installed under aliases. */
  String npmSpec() {
    return switch (this) {
      case CLAUDE, OPENCODE -> platformPackage() + "@" + pinnedVersion;
      case CODEX -> platformPackage() + "@npm:@openai/codex@" + pinnedVersion + "-" + PLATFORM;
    };
  }

  String binaryInPackage() {
    return switch (this) {
      case CLAUDE -> "claude";
      case CODEX -> "vendor/" + (ARM ? "aarch64" : "x86_64") + "-unknown-linux-musl/bin/codex";
      case OPENCODE -> "bin/opencode";
    };
  }
}
