package dev.reeve.e2e.base;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Ports for programs that bind them seconds later. They lie below those that the kernel and the
 * embedded servers choose, in a block that this JVM holds by listening on its first port.
 */
public final class OwnPorts {
  private static final int FIRST = 10_000;
  private static final int BLOCKS = 40;
  private static final int BLOCK = 250;
  private static final ServerSocket HELD =
      IntStream.range(0, BLOCKS)
          .mapToObj(block -> listen(FIRST + block * BLOCK))
          .flatMap(Optional::stream)
          .findFirst()
          .orElseThrow();

  private static int given;

  private OwnPorts() {}

  public static synchronized int next() {
    for (int tried = 0; tried < BLOCK; tried++) {
      int port = HELD.getLocalPort() + ++given % BLOCK;
      try (var _ = open(port)) {
        return port;
      } catch (IOException _) {
        // Something else has it.
      }
    }
    throw new IllegalStateException("No port after " + HELD.getLocalPort() + " is free");
  }

  private static Optional<ServerSocket> listen(int port) {
    try {
      return Optional.of(open(port));
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  private static ServerSocket open(int port) throws IOException {
    return new ServerSocket(port, 1, InetAddress.ofLiteral("127.0.0.1"));
  }
}
