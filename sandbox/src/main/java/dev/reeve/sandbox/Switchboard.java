package dev.reeve.sandbox;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Leads the ports of one loopback to the proxies of its jails. The usual port, which programs have
 * in their settings, leads to the newest jail that still runs.
 */
final class Switchboard implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Switchboard.class);
  private static final int USUAL_PORT = 3128;
  private static final int FIRST_OWN_PORT = 31_281;
  private static final int OWN_PORTS = 64;
  private static final int MOST_LINGERING = 64;

  private final NetworkNamespace namespace;
  private final ControlPlane ownPorts;
  private final Deque<Bridge> running = new ArrayDeque<>();

  /** Of ended jails. A running one may have a connection through them, by the usual port. */
  private final Deque<Bridge> lingering = new ArrayDeque<>();

  private long opened;

  Switchboard(NetworkNamespace namespace, ControlPlane ownPorts) {
    this.namespace = namespace;
    this.ownPorts = ownPorts;
  }

  NetworkNamespace namespace() {
    return namespace;
  }

  /** Null for a jail without a network. */
  synchronized @Nullable Bridge connect(JailSpec spec, boolean background) throws IOException {
    if (spec.network() instanceof Network.None) {
      return null;
    }
    namespace.requireAlive();
    Optional<String> problem = relayToProxy(USUAL_PORT);
    if (problem.isPresent()) {
      throw new SandboxException(problem.get());
    }
    for (int port : spec.hostPorts()) {
      namespace
          .relay(port, "PROXY:127.0.0.1:127.0.0.1:%d,proxyport=%d".formatted(port, USUAL_PORT))
          .ifPresent(why -> LOG.info("Port {} does not lead to the host's: {}", port, why));
    }
    int port = background ? freePort(spec.hostPorts()) : USUAL_PORT;
    Bridge bridge =
        Bridge.open(spec.network(), ownPorts, namespace.file("proxy-" + opened++), port);
    if (bridge != null) {
      running.add(bridge);
      lead(port, bridge);
      if (background) {
        lead(USUAL_PORT, bridge);
      }
    }
    return bridge;
  }

  synchronized void disconnect(Bridge bridge) throws IOException {
    if (!running.remove(bridge)) {
      return;
    }
    lingering.add(bridge);
    while (lingering.size() > (running.isEmpty() ? 0 : MOST_LINGERING)) {
      lingering.remove().close();
    }
    if (!running.isEmpty() && namespace.isAlive()) {
      lead(USUAL_PORT, running.getLast());
    }
  }

  private int freePort(Set<Integer> hostPorts) throws IOException {
    for (int offset = 0; offset < OWN_PORTS; offset++) {
      int port = FIRST_OWN_PORT + offset;
      if (!hostPorts.contains(port)
          && running.stream().noneMatch(bridge -> bridge.port() == port)
          && relayToProxy(port).isEmpty()) {
        return port;
      }
    }
    throw new SandboxException("No port is free for the proxy.");
  }

  private Optional<String> relayToProxy(int port) throws IOException {
    return namespace.relay(port, "UNIX-CONNECT:port-" + port);
  }

  private void lead(int port, Bridge bridge) throws IOException {
    Path link = Files.createSymbolicLink(namespace.file("draft"), bridge.socket().getFileName());
    Files.move(link, namespace.file("port-" + port), ATOMIC_MOVE);
  }

  @Override
  public synchronized void close() {
    running.forEach(Bridge::close);
    lingering.forEach(Bridge::close);
    running.clear();
    lingering.clear();
    namespace.close();
  }
}
