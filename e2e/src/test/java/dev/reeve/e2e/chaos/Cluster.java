package dev.reeve.e2e.chaos;

import static dev.reeve.e2e.base.Wait.until;

import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.rig.Launcher;
import dev.reeve.e2e.rig.Proc;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.stack.Directories;
import dev.reeve.stack.EmbeddedStack;
import dev.reeve.stack.Home;
import dev.reeve.stack.Server;
import io.lettuce.core.RedisClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Two API processes and two workers, on three servers that nothing else uses. One API process is a
 * worker too, so that turns get head starts there while their activities land elsewhere.
 */
final class Cluster implements AutoCloseable {
  static final Duration HEARTBEAT_TIMEOUT = Duration.ofSeconds(4);

  /** One of the servers. The stack that started it starts it again. */
  private record Supervised(String program, Path directory) implements Target {
    @Override
    public List<ProcessHandle> processes() {
      List<ProcessHandle> children = ProcessHandle.current().children().toList();
      return Proc.workingIn(directory).stream()
          .filter(process -> children.contains(process) && Proc.name(process).equals(program))
          .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
          .toList();
    }

    @Override
    public void revive() {
      until(
          program + " listens again",
          () -> processes().stream().anyMatch(process -> !Proc.listeningPorts(process).isEmpty()));
    }

    @Override
    public String toString() {
      return program;
    }
  }

  final Reeve reeve = new Reeve();
  final List<Node> apis = new ArrayList<>();
  final List<Node> workers = new ArrayList<>();
  private final Home home =
      Home.at(Unchecked.get(() -> Files.createTempDirectory("reeve-chaos-").toRealPath()));
  final Target postgres = new Supervised("postgres", home.data());
  final Target redis = new Supervised("redis-server", home.data());
  final Target temporal = new Supervised("temporal", home.data());
  private final EmbeddedStack servers =
      EmbeddedStack.start(home, Launcher.tools(), EnumSet.allOf(Server.class));
  private final Set<ProcessHandle> frozen = ConcurrentHashMap.newKeySet();

  /** A frozen process would not hear the Ctrl-C that ends the run. */
  private final Thread onExit = new Thread(() -> frozen.forEach(ProcessHandle::destroyForcibly));

  /** Starts all four, on an empty home and database. */
  void up() {
    Runtime.getRuntime().addShutdownHook(onExit);
    reeve.configure(
        """
        servers: { postgres: "%s", redis: "%s", temporal: "%s" }
        timing: { sweep: 2s, heartbeat-timeout: %ds, heartbeating-turns: 3 }
        """
            .formatted(
                servers.postgresUrl(),
                servers.redisUrl(),
                servers.temporalAddress(),
                HEARTBEAT_TIMEOUT.toSeconds()));
    apis.add(new Node(reeve, "api 1, which also works"));
    workers.add(new Node(reeve, "worker 1", "--only", "worker"));
    workers.add(new Node(reeve, "worker 2", "--only", "worker"));
    // A process with both parts must be the one that holds the home.
    apis.getFirst().command().awaitOutput("is up on");
    apis.add(new Node(reeve, "api 2", "--only", "api"));
    nodes().forEach(node -> node.command().awaitOutput("is up on"));
  }

  List<Node> nodes() {
    return Stream.concat(apis.stream(), workers.stream()).toList();
  }

  void kill(Target target) {
    List<ProcessHandle> processes = living(target);
    processes.forEach(ProcessHandle::destroyForcibly);
    until(target + " is dead", () -> !processes.getFirst().isAlive());
  }

  void freeze(Target target, Duration time) throws InterruptedException {
    List<ProcessHandle> processes = living(target);
    frozen.addAll(processes);
    try {
      signal("STOP", processes);
      Thread.sleep(time);
    } finally {
      signal("CONT", processes);
      processes.forEach(frozen::remove);
    }
  }

  void wipeRedis() {
    try (RedisClient client = RedisClient.create(servers.redisUrl());
        var connection = client.connect()) {
      connection.sync().flushall();
    }
  }

  void execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(servers.postgresUrl());
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() throws IOException {
    try (servers) {
      reeve.close();
    } finally {
      Runtime.getRuntime().removeShutdownHook(onExit);
      Directories.delete(home.root());
    }
  }

  private static List<ProcessHandle> living(Target target) {
    return Optional.of(target.processes())
        .filter(processes -> !processes.isEmpty() && processes.getFirst().isAlive())
        .orElseThrow(() -> new AssertionError(target + " has died by itself"));
  }

  /** The status is ignored, because one of PostgreSQL's processes may just have left. */
  private static void signal(String signal, List<ProcessHandle> processes) {
    List<String> line = new ArrayList<>(List.of("/bin/sh", "-c", "kill -s $0 \"$@\"", signal));
    processes.stream()
        .filter(ProcessHandle::isAlive)
        .forEach(process -> line.add(Long.toString(process.pid())));
    Unchecked.get(new ProcessBuilder(line)::start).onExit().join();
  }
}
