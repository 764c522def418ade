package dev.reeve.stack;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Keeps one server running, on the same ports, from a thread of its own. */
final class Supervisor {
  /** Where a server that has started is reached. */
  record Endpoint(String address, List<Integer> ports) {}

  private static final Duration START_LIMIT = Duration.ofMinutes(5);
  private static final Duration STOP_LIMIT = Duration.ofSeconds(15);
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);
  private static final Duration POLL = Duration.ofMillis(10);
  private static final int FIRST_START_ATTEMPTS = 3;

  private final Recipe recipe;
  private final Recipe.Traits traits;
  private final Path directory;
  private final Path logPath;
  private final Thread thread;
  private final CompletableFuture<Endpoint> endpoint = new CompletableFuture<>();
  private final CompletableFuture<Boolean> stopping = new CompletableFuture<>();
  private volatile List<Integer> givenPorts = List.of();
  private volatile @Nullable Process process;

  /** What the current process listens on, once it is ready and so opens no more. */
  private volatile @Nullable Set<Integer> settledPorts;

  Supervisor(Home home, String name, Recipe recipe) {
    this.recipe = recipe;
    this.traits = recipe.traits();
    this.directory = home.data().resolve(name);
    this.logPath = home.logs().resolve(name + ".log");
    this.thread = Thread.ofPlatform().name("supervise-" + name).daemon().unstarted(this::supervise);
  }

  void start() {
    thread.start();
  }

  /** Waits for the first start. */
  Endpoint endpoint() {
    try {
      return endpoint.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof StackFailure failure ? failure : e;
    }
  }

  Set<Integer> ports() {
    Set<Integer> ports = new HashSet<>(givenPorts);
    Set<Integer> settled = settledPorts;
    Process current = process;
    if (settled != null) {
      ports.addAll(settled);
    } else if (current != null) {
      ports.addAll(Processes.listeningPorts(current.pid()));
    }
    return ports;
  }

  void requestStop() {
    stopping.complete(true);
  }

  void awaitStop() throws InterruptedException {
    thread.join();
  }

  private void supervise() {
    Duration pause = SHORTEST_PAUSE;
    for (int attempt = 1; ; attempt++) {
      Instant began = Instant.now();
      StackFailure failure;
      try {
        failure = runOnce();
      } catch (StackFailure e) {
        failure = e;
      } catch (IOException | InterruptedException | RuntimeException e) {
        failure = new StackFailure(traits.title() + " could not be run", e);
      }
      // A first start is retried because another process may take a port after it was chosen.
      if (stopping.isDone() || (!endpoint.isDone() && attempt == FIRST_START_ATTEMPTS)) {
        endpoint.completeExceptionally(failure);
        return;
      }
      if (endpoint.isDone()) {
        System.getLogger(Supervisor.class.getName())
            .log(Level.WARNING, "Restarting a server. " + failure.getMessage());
      }
      boolean ranForAWhile = Instant.now().isAfter(began.plus(LONGEST_PAUSE));
      pause = ranForAWhile ? SHORTEST_PAUSE : pause;
      if (stopRequestedWithin(pause)) {
        endpoint.completeExceptionally(failure);
        return;
      }
      pause = Duration.ofMillis(Math.min(pause.toMillis() * 2, LONGEST_PAUSE.toMillis()));
    }
  }

  /** Runs the server until it ends or is to stop, and says which. */
  private StackFailure runOnce() throws IOException, InterruptedException {
    Files.createDirectories(directory);
    Leftovers.end(directory);
    if (!endpoint.isDone()) {
      givenPorts = Ports.keepOrChoose(directory.resolve("ports"), traits.portCount());
    }
    ProcessBuilder command = recipe.prepare(directory, givenPorts, logPath);
    LogFile log = LogFile.capture(command, logPath);
    settledPorts = null;
    Process server = command.start();
    process = server;
    try {
      if (!becomesReady(server, log)) {
        return new StackFailure(traits.title() + " did not start. " + log.quote());
      }
      settledPorts = Processes.listeningPorts(server.pid());
      endpoint.complete(new Endpoint(recipe.started(directory, givenPorts), givenPorts));
      CompletableFuture.anyOf(server.onExit(), stopping).join();
      return new StackFailure(traits.title() + " ended. " + log.quote());
    } finally {
      end(server);
    }
  }

  private boolean becomesReady(Process server, LogFile log) throws IOException {
    Instant deadline = Instant.now().plus(START_LIMIT);
    while (server.isAlive() && Instant.now().isBefore(deadline) && !stopRequestedWithin(POLL)) {
      if (log.tail().contains(traits.readyLine())) {
        return true;
      }
    }
    return false;
  }

  private void end(Process server) throws IOException, InterruptedException {
    Child.signal(server, traits.stopSignal());
    if (!server.waitFor(STOP_LIMIT)) {
      server.destroyForcibly().waitFor();
      Leftovers.end(directory);
    }
  }

  private boolean stopRequestedWithin(Duration time) {
    return stopping.copy().completeOnTimeout(false, time.toMillis(), TimeUnit.MILLISECONDS).join();
  }
}
