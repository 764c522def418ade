package dev.reeve.sandbox;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The sockets between the host and one resident jail. None has a port on the host, so none needs a
 * token.
 */
final class Doors implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Doors.class);
  private static final int MOST_CONNECTIONS = 128;
  private static final int PATIENCE_SECONDS = 30;

  private final NetworkNamespace namespace;
  private final ServerSocketChannel console;
  private final Set<Closeable> open = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  Doors(NetworkNamespace namespace, HostService service) throws IOException {
    this.namespace = namespace;
    try {
      // Without fork, the relay takes one connection, and that is made before any agent's code
      // runs.
      console = listen("console", "ABSTRACT-LISTEN:console");
      ServerSocketChannel visitors =
          listen(
              "service",
              NetworkNamespace.entry(
                  ResidentJail.HOST_ORIGIN.getHost(), ResidentJail.HOST_ORIGIN.getPort()));
      Thread.startVirtualThread(() -> accept(visitors, service));
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  /** A shell that reads its commands from the console. */
  static List<String> receiver(Path socat) {
    return List.of(socat.toString(), "ABSTRACT-CONNECT:console", "EXEC:/bin/bash --norc -s,nofork");
  }

  SocketChannel awaitConsole() throws IOException, InterruptedException {
    Future<SocketChannel> accepted = Threads.PIPES.submit(() -> tracked(console.accept()));
    try {
      return accepted.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw new IOException("its program did not connect", e);
    }
  }

  JailRequest.Reply request(JailRequest request) throws IOException {
    String name = "to-" + request.port();
    relay("UNIX-LISTEN:" + name + ",fork", "TCP4:127.0.0.1:" + request.port() + ",nodelay");
    SocketChannel server =
        tracked(SocketChannel.open(UnixDomainSocketAddress.of(namespace.file(name))));
    try {
      return request.exchange(server, () -> discard(server));
    } catch (IOException e) {
      discard(server);
      throw e;
    }
  }

  @Override
  public void close() {
    closed = true;
    open.forEach(this::discard);
  }

  private ServerSocketChannel listen(String name, String entry) throws IOException {
    ServerSocketChannel listener = tracked(ServerSocketChannel.open(StandardProtocolFamily.UNIX));
    listener.bind(UnixDomainSocketAddress.of(namespace.file(name)), MOST_CONNECTIONS);
    relay(entry, "UNIX-CONNECT:" + name);
    return listener;
  }

  private void relay(String entry, String address) throws IOException {
    namespace.requireAlive();
    Optional<String> problem = namespace.relay(entry, address);
    if (problem.isPresent()) {
      throw new IOException(problem.get());
    }
  }

  private void accept(ServerSocketChannel listener, HostService service) {
    var slots = new Semaphore(MOST_CONNECTIONS);
    try {
      while (true) {
        slots.acquireUninterruptibly();
        SocketChannel visitor = tracked(listener.accept());
        Thread.startVirtualThread(() -> {
          serve(visitor, service);
          slots.release();
        });
      }
    } catch (IOException e) {
      LOG.debug("A jail's endpoints have closed", e);
    }
  }

  private void serve(SocketChannel visitor, HostService service) {
    try {
      HostExchange.serve(
          new BufferedInputStream(Channels.newInputStream(visitor)),
          Channels.newOutputStream(visitor),
          service);
    } catch (IOException e) {
      LOG.debug("A jail's connection broke", e);
    } catch (RuntimeException e) {
      LOG.warn("A jail's request failed", e);
    } finally {
      discard(visitor);
    }
  }

  private <T extends Closeable> T tracked(T socket) throws IOException {
    open.add(socket);
    if (closed) {
      discard(socket);
      throw new IOException("the jail has ended");
    }
    return socket;
  }

  private void discard(Closeable socket) {
    open.remove(socket);
    try {
      socket.close();
    } catch (IOException e) {
      LOG.debug("Could not close a socket", e);
    }
  }
}
