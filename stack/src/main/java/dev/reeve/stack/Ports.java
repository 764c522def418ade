package dev.reeve.stack;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/** Free loopback ports. */
public final class Ports {
  // Below the kernel's ephemeral range, so no outgoing connection takes one during a restart.
  private static final int FIRST = 20_000;
  private static final int LAST = 32_767;

  private Ports() {}

  public static int free() {
    for (int attempt = 0; attempt < 1_000; attempt++) {
      int port = ThreadLocalRandom.current().nextInt(FIRST, LAST + 1);
      if (isFree(port)) {
        return port;
      }
    }
    throw new StackFailure("No port on 127.0.0.1 can be opened. Is the loopback interface up?");
  }

  /** The ports remembered in the file, with a new one for each that is taken or missing. */
  static List<Integer> keepOrChoose(Path file, int count) throws IOException {
    List<Integer> kept = Files.exists(file) ? kept(file) : List.of();
    List<Integer> ports = new ArrayList<>();
    while (ports.size() < count) {
      int port = ports.size() < kept.size() ? kept.get(ports.size()) : free();
      while (ports.contains(port) || !isFree(port)) {
        port = free();
      }
      ports.add(port);
    }
    if (!ports.equals(kept)) {
      PrivateFiles.replace(file, ports.stream().map(p -> p + "\n").collect(Collectors.joining()));
    }
    return List.copyOf(ports);
  }

  static List<Integer> kept(Path file) throws IOException {
    return Files.readAllLines(file).stream()
        .filter(line -> line.matches("[23][0-9]{4}"))
        .map(Integer::valueOf)
        .toList();
  }

  private static boolean isFree(int port) {
    try (var _ = new ServerSocket(port, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }
}
