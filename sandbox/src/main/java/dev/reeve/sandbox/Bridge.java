package dev.reeve.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The proxy that serves one jail, and the variables by which its programs find it. */
final class Bridge implements Closeable {
  private static final String JAVA_OPTIONS = "JAVA_TOOL_OPTIONS";

  private final Path socket;
  private final int port;
  private final EgressProxy proxy;
  private final HostList hosts;

  private Bridge(Path socket, int port, EgressProxy proxy, HostList hosts) {
    this.socket = socket;
    this.port = port;
    this.proxy = proxy;
    this.hosts = hosts;
  }

  /** The jail reaches {@code socket} at {@code port} of its loopback. */
  static @Nullable Bridge open(Network network, ControlPlane ownPorts, Path socket, int port)
      throws IOException {
    EgressRules rules =
        switch (network) {
          case Network.None _ -> null;
          case Network.Allowlist listed -> rules(listed.hosts(), false, listed.hook(), ownPorts);
          case Network.Unrestricted open -> rules(open.named(), true, open.hook(), ownPorts);
        };
    return rules == null
        ? null
        : new Bridge(socket, port, EgressProxy.listen(socket, rules), rules.hosts());
  }

  private static EgressRules rules(
      List<String> entries, boolean anyPublic, Network.Hook hook, ControlPlane ownPorts) {
    return new EgressRules(
        new HostList(entries), anyPublic, hook, ownPorts, InetAddress::getAllByName);
  }

  Path socket() {
    return socket;
  }

  int port() {
    return port;
  }

  /** Overrides whatever else the environment says of a proxy. */
  void announceIn(Map<String, String> environment) {
    // Loopback means the jail's own, unless the host's is listed under that name.
    String direct =
        Stream.of("localhost", "127.0.0.1", "::1")
            .filter(name -> !hosts.mentions(name))
            .collect(Collectors.joining(","));
    String address = "http://127.0.0.1:" + port;
    Map.of("HTTP_PROXY", address, "HTTPS_PROXY", address, "NO_PROXY", direct)
        .forEach((name, value) -> {
          environment.put(name, value);
          environment.put(name.toLowerCase(Locale.ROOT), value);
        });
    environment.merge(
        JAVA_OPTIONS,
        ("-Dhttp.proxyHost=127.0.0.1 -Dhttp.proxyPort=%1$d -Dhttps.proxyHost=127.0.0.1"
                + " -Dhttps.proxyPort=%1$d -Dhttp.nonProxyHosts=localhost|127.*|[::1]|%2$s")
            .formatted(port, EtcCopy.HOSTNAME),
        (given, own) -> given + " " + own);
  }

  @Override
  public void close() {
    proxy.close();
  }
}
