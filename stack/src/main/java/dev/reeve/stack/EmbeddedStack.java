package dev.reeve.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * PostgreSQL, Redis and Temporal as supervised processes under a home, on loopback. An address
 * getter waits for its server, and throws a {@link StackFailure} that quotes the log if it could
 * not start. Addresses hold until the stack is closed.
 */
public final class EmbeddedStack implements AutoCloseable {
  private static final String LOCK = "stack.lock";

  private final Map<Server, Supervisor> supervisors = new EnumMap<>(Server.class);
  private final HomeLock lock;

  private EmbeddedStack(HomeLock lock) {
    this.lock = lock;
  }

  /** Returns at once, while the servers start side by side. */
  public static EmbeddedStack start(Home home, Tools tools, Set<Server> which) {
    home.prepare();
    var stack = new EmbeddedStack(claim(home));
    for (Server server : which) {
      Recipe recipe =
          switch (server) {
            case POSTGRES -> new PostgresRecipe(tools);
            case REDIS -> new RedisRecipe(tools);
            case TEMPORAL -> new TemporalRecipe(tools);
          };
      stack.supervisors.put(
          server, new Supervisor(home, server.name().toLowerCase(Locale.ROOT), recipe));
    }
    stack.supervisors.values().forEach(Supervisor::start);
    return stack;
  }

  /** Sees off the servers of a killed Reeve, so that its home can be removed. */
  public static void endLeftovers(Home home) throws IOException {
    home.prepare();
    try (var _ = claim(home)) {
      Leftovers.end(home.data());
    }
  }

  static boolean isRunning(Home home) throws IOException {
    Optional<HomeLock> lock = HomeLock.tryAcquire(Files.createDirectories(home.run()), LOCK);
    lock.ifPresent(HomeLock::close);
    return lock.isEmpty();
  }

  /** A JDBC URL with the user and password in it. */
  public String postgresUrl() {
    return endpoint(Server.POSTGRES).address();
  }

  /** A URL with the password in it. */
  public String redisUrl() {
    return endpoint(Server.REDIS).address();
  }

  /** The gRPC front end, as host:port. Its namespace is {@code default}. */
  public String temporalAddress() {
    return endpoint(Server.TEMPORAL).address();
  }

  public String temporalUi() {
    return "http://127.0.0.1:"
        + endpoint(Server.TEMPORAL).ports().get(TemporalRecipe.UI_PORT_INDEX);
  }

  /**
   * Every port on which the servers listen now. Ask again for each decision, which is cheap:
   * Temporal picks new internal ports whenever it is restarted.
   */
  public Set<Integer> ports() {
    Set<Integer> ports = new HashSet<>();
    for (Supervisor supervisor : supervisors.values()) {
      supervisor.endpoint();
      ports.addAll(supervisor.ports());
    }
    return ports;
  }

  @Override
  public void close() {
    supervisors.values().forEach(Supervisor::requestStop);
    try {
      for (Supervisor supervisor : supervisors.values()) {
        supervisor.awaitStop();
      }
      lock.close();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /** A stack ends whatever servers it finds in its directories, so there must be only one. */
  private static HomeLock claim(Home home) {
    return HomeLock.tryAcquire(home.run(), LOCK).orElseThrow(home::inUse);
  }

  private Supervisor.Endpoint endpoint(Server server) {
    Supervisor supervisor = supervisors.get(server);
    if (supervisor == null) {
      throw new IllegalStateException(server + " is not part of this stack");
    }
    return supervisor.endpoint();
  }
}
