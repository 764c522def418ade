package dev.reeve.cli.rest;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.reeve.base.failure.Failure;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Screen.Style;
import dev.reeve.stack.Home;
import dev.reeve.stack.LogFile;
import dev.reeve.stack.RunningServer;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Starts and stops a home's server from a client command. */
public final class Background {
  public static final String UNAPPLIED_CONFIG =
      "reeve.yaml has changed since Reeve started. It applies from the next start: `reeve down`"
          + " stops Reeve.";

  private static final Duration START_LIMIT = Duration.ofMinutes(5);
  private static final Duration STOP_LIMIT = Duration.ofMinutes(1);
  private static final Duration POLL = Duration.ofMillis(25);
  private static final int POLLS_PER_DOT = 40;

  private final Home home;
  private final Map<String, String> env;
  private final List<String> command;
  private final Screen progress;
  private final Api api;

  /** The command is one that runs {@code reeve up}, in this environment. */
  public Background(Home home, Map<String, String> env, List<String> command, Screen progress) {
    this.home = home;
    this.env = env;
    this.command = command;
    this.progress = progress;
    this.api = new Api(home, env);
  }

  public static List<String> upCommand(Map<String, String> env) {
    return List.of(env.getOrDefault("REEVE_LAUNCHER", "reeve"), "up");
  }

  /** The API of the home's server, once that takes requests. Starts one if there is none. */
  public Api api() {
    if (Remote.url(env).isPresent()) {
      return api;
    }
    if (isReady()) {
      if (home.hasUnappliedConfig()) {
        progress.line(Style.ATTENTION, UNAPPLIED_CONFIG);
      }
      return api;
    }
    home.prepare();
    // Of several commands that find no server, one starts it and the others wait here.
    try (FileChannel turn = FileChannel.open(home.run().resolve("start.lock"), CREATE, WRITE);
        var _ = turn.lock()) {
      progress.write(Style.FAINT, "Starting Reeve ");
      await(START_LIMIT, () -> isReady() || home.runningServer().isEmpty());
      if (home.runningServer().isEmpty()) {
        start();
      }
      if (!isReady()) {
        throw Failure.unavailable("not_ready", "Reeve runs but takes no requests. See " + log());
      }
      progress.write(Style.FAINT, " ready.");
      return api;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      progress.endLine();
    }
  }

  /** Asks the server to finish, and kills it if it does not. Says whether there was one. */
  public boolean stop() {
    Optional<ProcessHandle> server = process();
    server.ifPresent(process -> {
      progress.write(Style.FAINT, "Stopping Reeve ");
      process.destroy();
      if (!await(STOP_LIMIT, () -> !process().equals(server))) {
        kill();
      }
      progress.endLine();
    });
    return server.isPresent();
  }

  /** Ends the server as a crash would. */
  public void kill() {
    Optional<ProcessHandle> server = process();
    server.ifPresent(ProcessHandle::destroyForcibly);
    if (server.isPresent() && !await(STOP_LIMIT, () -> !process().equals(server))) {
      throw Failure.unavailable("still_running", "Process " + server.get() + " will not end.");
    }
  }

  /** Gives the server this command's environment, unless that would disturb someone. */
  void restartFor(String variable) {
    String problem = "Reeve was started without " + variable + ", which is set here. ";
    if (Remote.url(env).isPresent()
        || !home.runningServer().map(RunningServer::background).orElse(true)) {
      throw Failure.invalid("missing_key", problem + "Start `reeve up` again with it set.");
    }
    if (api.get("/status").at("/sessions/running").asLong(0) > 0) {
      throw Failure.invalid(
          "missing_key",
          problem + "A turn is running: try again when it is over, or run `reeve down` first.");
    }
    progress.line(Style.FAINT, problem + "Restarting it.");
    stop();
    api();
  }

  private void start() throws IOException {
    List<String> detached = new ArrayList<>(List.of("setsid"));
    detached.addAll(command);
    var builder =
        new ProcessBuilder(detached)
            .directory(home.root().toFile())
            .redirectInput(new File("/dev/null"));
    builder.environment().clear();
    builder.environment().putAll(env);
    builder.environment().put("REEVE_HOME", home.root().toString());
    builder.environment().put(RunningServer.BACKGROUND_VARIABLE, "1");
    LogFile log = LogFile.capture(builder, log());
    Process server = builder.start();
    try {
      // It also exits when it loses the home to a `reeve up` that began at the same moment.
      await(START_LIMIT, () -> isReady() || (!server.isAlive() && home.runningServer().isEmpty()));
    } finally {
      if (!isReady()) {
        server.destroy();
        await(STOP_LIMIT, () -> !server.isAlive());
      }
    }
    if (!isReady()) {
      throw Failure.invalid("start_failed", "Reeve did not start. " + log.quote());
    }
  }

  private boolean await(Duration limit, BooleanSupplier condition) {
    Instant deadline = Instant.now().plus(limit);
    for (int polls = 1; !condition.getAsBoolean(); polls++) {
      if (Thread.interrupted()) {
        throw Failure.invalid("interrupted", "Interrupted.");
      }
      if (Instant.now().isAfter(deadline)) {
        return false;
      }
      if (polls % POLLS_PER_DOT == 0) {
        progress.write(Style.FAINT, ".");
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
    return true;
  }

  public boolean isReady() {
    return home.runningServer().filter(api::isHealthy).isPresent();
  }

  private Optional<ProcessHandle> process() {
    return home.runningServer().flatMap(server -> ProcessHandle.of(server.pid()));
  }

  private Path log() {
    return home.logs().resolve("reeve.log");
  }
}
