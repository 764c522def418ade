package dev.reeve.cli.service;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.failure.Failure;
import dev.reeve.stack.Home;
import java.nio.file.Path;
import java.util.Map;

/** The systemd user unit that runs one home's server. */
record Unit(Home home, Map<String, String> env) {
  /** Each home has a unit of its own. */
  String name() {
    Home usual = Home.from(Map.of("HOME", userHome()));
    return home.root().equals(usual.root())
        ? "reeve.service"
        : "reeve-%.8s.service".formatted(Digests.of(home.root().toString()));
  }

  Path file() {
    String settings = env.getOrDefault("XDG_CONFIG_HOME", "");
    return (settings.startsWith("/") ? Path.of(settings) : Path.of(userHome(), ".config"))
        .resolve("systemd/user")
        .resolve(name());
  }

  /** It holds keys, so it lies where no jail can look. */
  Path variablesFile() {
    return home.root().resolve("service.env");
  }

  String text() {
    String launcher = env.get("REEVE_LAUNCHER");
    if (launcher == null) {
      throw Failure.invalid("no_launcher", "Run this through the reeve command.");
    }
    return """
    # `reeve service install` writes this file. Make your changes with `systemctl --user edit %1$s`.
    [Unit]
    Description=Reeve, a governed runtime for AI agents
    StartLimitIntervalSec=0

    [Service]
    Type=exec
    Environment=%2$s
    EnvironmentFile=-%3$s
    # A command may have started a server in the background while the service was down.
    ExecStartPre=/usr/bin/env bash %4$s down
    ExecStart=/usr/bin/env bash %4$s up
    Restart=on-failure
    RestartSec=10
    # The first start of a release may install tools.
    TimeoutStartSec=30min
    # Reeve ends its jails and its servers itself, in order.
    KillMode=mixed
    TimeoutStopSec=5min
    # An agent's command that runs out of memory is no reason to stop.
    OOMPolicy=continue

    [Install]
    WantedBy=default.target
    """
        .formatted(
            name(),
            quoted("REEVE_HOME=" + home.root()),
            // This setting takes a pattern of paths, and no quotes.
            literal(variablesFile().toString()).replaceAll("[\\\\*?\\[]", "\\\\$0"),
            quoted(launcher).replace("$", "$$"));
  }

  private String userHome() {
    String named = env.getOrDefault("HOME", "");
    return named.isEmpty() ? System.getProperty("user.home") : named;
  }

  private static String quoted(String word) {
    return '"' + literal(word).replaceAll("[\\\\\"]", "\\\\$0") + '"';
  }

  private static String literal(String path) {
    if (path.chars().anyMatch(Character::isISOControl)) {
      throw Failure.invalid(
          "invalid_path", "A unit cannot name a path with a control character: " + path);
    }
    return path.replace("%", "%%");
  }
}
