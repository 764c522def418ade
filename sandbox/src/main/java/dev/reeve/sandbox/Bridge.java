package dev.reeve.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins a port on the jail's own loopback to a proxy that serves this jail alone. */
final class Bridge implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Bridge.class);
  private static final int PORT = 3128;
  private static final Path SOCKET_IN_JAIL = Path.of("/run/reeve/proxy.sock");

  /** Takes socat's path from its first argument, and goes on once socat reports that it listens. */
  static final String SCRIPT =
      """
      ("$1" -d -d -t 60 -b 65536 TCP4-LISTEN:%d,bind=127.0.0.1,fork,nodelay,backlog=256 \
        UNIX-CONNECT:%s 2>&1 &) | (
        while read -r line; do case $line in *listening*) exit 0;; esac; last=$line; done
        echo "socat did not start: $last" >&2; exit 1
      ) || exit
      shift
      """
          .formatted(PORT, SOCKET_IN_JAIL);

  private final Path socket;
  private final EgressProxy proxy;
  private final HostList hosts;

  private Bridge(Path socket, EgressProxy proxy, HostList hosts) {
    this.socket = socket;
    this.proxy = proxy;
    this.hosts = hosts;
  }

  static @Nullable Bridge open(Network network, Supplier<Set<Integer>> ownPorts)
      throws IOException {
    return switch (network) {
      case Network.None _ -> null;
      case Network.Allowlist listed -> open(listed.hosts(), false, listed.hook(), ownPorts);
      case Network.Unrestricted open -> open(open.named(), true, open.hook(), ownPorts);
    };
  }

  private static Bridge open(
      List<String> entries, boolean anyPublic, Network.Hook hook, Supplier<Set<Integer>> ownPorts)
      throws IOException {
    var hosts = new HostList(entries);
    var rules = new EgressRules(hosts, anyPublic, hook, ownPorts, InetAddress::getAllByName);
    // A socket's path may have 107 bytes, which a home can exceed. The directory is private.
    Path socket = Files.createTempDirectory(Path.of("/tmp"), "reeve-proxy-").resolve("socket");
    return new Bridge(socket, EgressProxy.listen(socket, rules), hosts);
  }

  Mount mount() {
    return new Mount(socket, SOCKET_IN_JAIL, false);
  }

  Map<String, String> environment() {
    // Loopback means the jail's own, unless the host's is listed under that name.
    String direct =
        Stream.of("localhost", "127.0.0.1", "::1")
            .filter(name -> !hosts.mentions(name))
            .collect(Collectors.joining(","));
    String address = "http://127.0.0.1:" + PORT;
    Map<String, String> environment =
        new TreeMap<>(Map.of("HTTP_PROXY", address, "HTTPS_PROXY", address, "NO_PROXY", direct));
    Map.copyOf(environment)
        .forEach((name, value) -> environment.put(name.toLowerCase(Locale.ROOT), value));
    return environment;
  }

  /** Once it is mounted the socket needs no name on the host, and a crash then leaves nothing. */
  void unlink() {
    try {
      Files.delete(socket);
      Files.delete(Route.parent(socket));
    } catch (IOException e) {
      LOG.warn("Could not remove {}", socket, e);
    }
  }

  @Override
  public void close() {
    proxy.close();
  }
}
