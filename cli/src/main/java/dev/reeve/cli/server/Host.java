package dev.reeve.cli.server;

import dev.reeve.assembly.Resources;
import dev.reeve.assembly.Site;
import dev.reeve.base.config.Config;
import dev.reeve.base.config.ConfigFile;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.brain.Brain;
import dev.reeve.stack.Home;
import dev.reeve.stack.RunningServer;
import dev.reeve.stack.Tools;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** What the environment says of where Reeve runs. */
record Host(Map<String, String> env) {
  private static final int DEFAULT_PORT = 7420;

  Home home() {
    return Home.from(env);
  }

  Tools tools() {
    return Tools.from(env);
  }

  int port() {
    String port = env.getOrDefault("REEVE_PORT", "").strip();
    if (port.isEmpty()) {
      return DEFAULT_PORT;
    }
    if (!port.matches("[1-9][0-9]{0,4}") || Integer.parseInt(port) > 65_535) {
      throw Failure.invalid(
          "invalid_port", "REEVE_PORT must be a number from 1 to 65535, not \"" + port + "\".");
    }
    return Integer.parseInt(port);
  }

  /** Finding this out from the web server would take seconds, and a stack trace. */
  void requireFreePort() {
    try (var _ = new ServerSocket(port(), 1, InetAddress.ofLiteral("127.0.0.1"))) {
      // Binding was the test.
    } catch (IOException e) {
      throw Failure.conflict(
          "port_in_use",
          "Port "
              + port()
              + " cannot be used: "
              + e.getMessage()
              + ". Set REEVE_PORT to a free one.");
    }
  }

  /** Adds whatever the home lacks, and returns its configuration. */
  Config prepare() {
    Home home = home();
    home.prepare();
    ConfigFile.createIfMissing(home.config());
    Config config = ConfigFile.load(home.config());
    new Brain(home.brain(), config).prepare(tools().program("git"));
    return config;
  }

  Resources resources(Config config, Supplier<Set<Integer>> ownPorts) {
    Home home = home();
    String installation = env.get("REEVE_INSTALL");
    return Resources.at(
        new Site(
            home.root(),
            home.brain(),
            home.sessions(),
            home.run(),
            tools().prefix(),
            installation == null ? null : Path.of(installation),
            env,
            ownPorts,
            () ->
                home.runningServer()
                    .map(RunningServer::url)
                    .orElseGet(() -> "http://127.0.0.1:" + port())),
        config);
  }
}
