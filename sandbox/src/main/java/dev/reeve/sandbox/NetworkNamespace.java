package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A network with nothing but a loopback, which jails join. A small jail of its own holds it, and
 * runs its relays where no agent can signal them.
 */
final class NetworkNamespace implements AutoCloseable {
  private static final Duration UNTIL_CLOSED = Duration.ofDays(36_500);

  /** Starts a socat for each line, and answers with an empty line or with socat's complaint. */
  private static final String RELAYS =
      """
      while read -r entry address; do
        ("$0" -d -d -t 60 -b 131072 "$entry" "$address" 2>&1 &) | (
          while read -r line; do
            case $line in *listening*) echo; exit;; *" E "*|*error*) last=$line;; esac
          done
          echo "socat did not start. $last"
        )
      done
      """;

  private final Supervised holder;
  private final ProcessHandle init;
  private final BufferedReader answers;
  private final Set<String> listening = new HashSet<>();

  private NetworkNamespace(Supervised holder, ProcessHandle init) {
    this.holder = holder;
    this.init = init;
    this.answers = new BufferedReader(new InputStreamReader(holder.stdout(), UTF_8));
  }

  /** What a holder runs, in a writable directory that is in memory. */
  static List<String> relays(Path socat) {
    return List.of("/bin/sh", "-c", RELAYS, socat.toString());
  }

  /** Takes over a jail that is set up to run {@link #relays}. */
  static NetworkNamespace heldBy(Supervised holder) throws IOException {
    try {
      holder.release(UNTIL_CLOSED);
      return new NetworkNamespace(holder, holder.init());
    } catch (IOException | RuntimeException e) {
      holder.close();
      throw e;
    }
  }

  long pid() {
    return init.pid();
  }

  /** What its backend calls the holder. */
  String name() {
    return holder.mark();
  }

  boolean isAlive() {
    return init.isAlive();
  }

  /** Once the holder is gone, its pid may lead to some other process's network. */
  void requireAlive() {
    if (!isAlive()) {
      throw new SandboxException("The turn's network has been ended.");
    }
  }

  /** A file that the relays see in their directory. It is in memory, so a crash leaves nothing. */
  Path file(String name) {
    return Path.of("/proc", Long.toString(init.pid()), "cwd", name);
  }

  /**
   * Relays a port to an address in socat's notation, unless it does already.
   *
   * @return why it cannot, such as that a jail listens there
   */
  Optional<String> relay(int port, String address) throws IOException {
    return relay(entry("127.0.0.1", port), address);
  }

  static String entry(String host, int port) {
    return "TCP4-LISTEN:%d,bind=%s,fork,nodelay,backlog=256".formatted(port, host);
  }

  /** The same from any address at which socat can listen. */
  synchronized Optional<String> relay(String entry, String address) throws IOException {
    if (listening.contains(entry)) {
      return Optional.empty();
    }
    holder.stdin().write((entry + " " + address + "\n").getBytes(UTF_8));
    holder.stdin().flush();
    String answer = answers.readLine();
    if (answer == null) {
      throw new IOException("its network has ended");
    }
    if (!answer.isEmpty()) {
      return Optional.of(answer);
    }
    listening.add(entry);
    return Optional.empty();
  }

  @Override
  public void close() {
    init.destroyForcibly();
    holder.close();
  }
}
