package dev.reeve.cli.server;

import com.google.common.net.InetAddresses;
import dev.reeve.assembly.Resources;
import dev.reeve.assembly.Site;
import dev.reeve.base.config.Config;
import dev.reeve.base.config.ConfigFile;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.host.Hosts;
import dev.reeve.resource.brain.Brain;
import dev.reeve.sandbox.ControlPlane;
import dev.reeve.stack.Home;
import dev.reeve.stack.RunningServer;
import dev.reeve.stack.Tools;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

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

  /** The address that the API listens on. */
  InetAddress bind() {
    String given = env.getOrDefault("REEVE_BIND", "").strip();
    try {
      // Client commands and health checks come by the loopback, so that is never left out.
      InetAddress address = InetAddress.ofLiteral(given.isEmpty() ? "127.0.0.1" : given);
      if (address.isAnyLocalAddress() || address.getHostAddress().equals("127.0.0.1")) {
        return address;
      }
    } catch (IllegalArgumentException _) {
      // Refused below.
    }
    throw Failure.invalid("invalid_bind", "REEVE_BIND must be 127.0.0.1, 0.0.0.0 or ::.");
  }

  /** Where other machines reach this API. */
  Hosts.Listener listener() {
    try {
      return new Hosts.Listener(
          port(),
          bind().isLoopbackAddress()
              ? List.of()
              : NetworkInterface.networkInterfaces()
                  .flatMap(NetworkInterface::inetAddresses)
                  .filter(address -> !address.isLoopbackAddress())
                  .map(InetAddresses::toAddrString)
                  .map(address -> address.replaceFirst("%.*", ""))
                  .toList());
    } catch (SocketException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Finding this out from the web server would take seconds, and a stack trace. */
  void requireFreePort() {
    try (var _ = new ServerSocket(port(), 1, bind())) {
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
    Config config = ConfigFile.load(home.config(), env);
    new Brain(home.brain(), config).prepare(tools().program("git"));
    return config;
  }

  Resources resources(Config config, ControlPlane ownPorts) {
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
