package dev.reeve.e2e.release;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Launcher;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.stack.fixture.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** An API and its workers on the same servers, each in a home of its own. */
final class Homes implements AutoCloseable {
  final Reeve reeve = new Reeve();
  final List<Worker> workers = new ArrayList<>();

  /** A host that runs a worker alone. */
  final class Worker {
    final Path home = reeve.machine().newDirectory();
    Command process;

    Worker start() {
      reeve.machine().write(home.resolve("reeve.yaml"), read(reeve.home().resolve("reeve.yaml")));
      process =
          reeve.startUnder(
              List.of("env", "REEVE_HOME=" + home, "REEVE_PORT=1"), "up", "--only", "worker");
      return this;
    }

    void awaitUp() {
      process.awaitOutput("is up on");
    }

    void kill() {
      process.process().destroyForcibly();
      process.finish();
    }

    void stop() {
      process.process().destroy();
      process.finish().expect(0);
    }

    String name() {
      return read(home.resolve("host")).strip();
    }

    Path workspace(Session session) {
      return home.resolve("sessions/" + session.id() + "/workspace");
    }
  }

  /** Starts nothing of Reeve's yet. */
  Homes() {
    TestServers servers = TestServers.shared();
    String namespace = unique("cluster");
    until("the namespace is made", () -> temporal(namespace, "operator", "namespace", "create"));
    until("the namespace is served", () -> temporal(namespace, "workflow", "count"));
    var environment = reeve.machine().environment();
    environment.put("REEVE_POSTGRES_URL", servers.newDatabase());
    environment.put("REEVE_REDIS_URL", servers.redisUrl());
    environment.put("REEVE_TEMPORAL_ADDRESS", servers.temporalAddress());
    environment.put("REEVE_TEMPORAL_NAMESPACE", namespace);
    environment.put("REEVE_SECRETS_KEY", "5e".repeat(32));
    reeve.configure("timing: { sweep: 1s, heartbeat-timeout: 6s, drain: 1s }");
  }

  Worker newWorker() {
    workers.add(new Worker());
    return workers.getLast();
  }

  /** Starts the API, and that many more workers beside it. */
  void up(int more) {
    Stream.generate(this::newWorker).limit(more).forEach(Worker::start);
    reeve.up("--only", "api");
    workers.forEach(Worker::awaitUp);
  }

  /** A session of a new role, which every host's brain gets. */
  Session session(Script script, String... settings) {
    Session session = reeve.session(script, settings);
    spread(session.role());
    return session;
  }

  void spread(String role) {
    String text = read(reeve.roleFile(role));
    workers.forEach(
        worker -> reeve.machine().write(worker.home.resolve("brain/roles/" + role + ".md"), text));
  }

  /** The worker that the session's latest result named as its directory's. */
  Worker holderOf(Script script) {
    String seen = String.join("\n", script.lastPrompt().toolResults());
    return workers.stream()
        .filter(worker -> seen.contains(worker.home + "/"))
        .max(Comparator.comparingInt(worker -> seen.lastIndexOf(worker.home + "/")))
        .orElseThrow();
  }

  Worker otherThan(Worker one) {
    return workers.stream().filter(worker -> !worker.equals(one)).findFirst().orElseThrow();
  }

  Json host(Worker worker) {
    return reeve.api().list("/hosts").stream()
        .filter(host -> host.text("name").equals(worker.name()))
        .findFirst()
        .orElseThrow();
  }

  static String read(Path file) {
    return Unchecked.get(() -> Files.readString(file));
  }

  @Override
  public void close() throws IOException {
    reeve.close();
  }

  private boolean temporal(String namespace, String... arguments) {
    List<String> line = new ArrayList<>(List.of("env", "USER=tester"));
    line.add(Launcher.tools().program("temporal").toString());
    line.addAll(List.of(arguments));
    line.addAll(List.of("--address", TestServers.shared().temporalAddress(), "-n", namespace));
    return reeve.machine().start(line).finish().code() == 0;
  }
}
