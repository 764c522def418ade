package dev.reeve.sandbox;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The life of one container. It is the engine's child and would outlast Reeve, so a watchman on the
 * host removes it when the pipe from Reeve closes.
 */
final class Container implements Supervised.Tree {
  private static final Logger LOG = LoggerFactory.getLogger(Container.class);
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final String WATCHMAN = "trap '' INT TERM HUP; read -r nothing; exec \"$@\"";

  private final EngineClient client;
  private final String mark;
  private final Process watchman;
  private final Path record;
  private volatile @Nullable ProcessHandle init;
  private boolean ended;

  private Container(EngineClient client, String mark, Process watchman, Path record) {
    this.client = client;
    this.mark = mark;
    this.watchman = watchman;
    this.record = record;
  }

  /** Returns once the container stands. Its command waits to be released. */
  static Supervised setUp(
      Engine engine, JailRecords records, String owner, List<String> options, List<String> command)
      throws IOException, InterruptedException {
    EngineClient client = engine.client();
    String mark = Supervised.newMark();
    List<String> prologue = Supervised.prologue(mark);
    List<String> run = new ArrayList<>(List.of("run", "--name=" + mark));
    run.addAll(options);
    run.addAll(List.of("--entrypoint=" + prologue.getFirst(), engine.provenance().imageDigest()));
    run.addAll(prologue.subList(1, prologue.size()));
    run.addAll(command);

    Process watchman = watch(client, mark);
    Supervised process = null;
    try {
      var container =
          new Container(client, mark, watchman, records.add(owner, watchman.pid(), mark));
      process = Supervised.spawn(client.line(run), client.environment(), mark, container);
      process.awaitSetUp();
      container.init =
          findInit(mark)
              .orElseThrow(() ->
                  SandboxException.unsupported(
                      "The engine's containers are not processes that Reeve can see, so it cannot"
                          + " check them. It needs an engine on this kernel, not in a virtual machine."));
      // The client's warnings are not the command's output.
      process.stderr().readNBytes(process.stderr().available());
      return process;
    } catch (IOException | InterruptedException | RuntimeException e) {
      if (process == null) {
        watchman.destroyForcibly();
      } else {
        process.close();
      }
      throw e;
    }
  }

  /** Ends a container that any process may have started. */
  static void reap(EngineClient client, String mark) throws IOException {
    Optional<ProcessHandle> init = findInit(mark);
    init.ifPresent(ProcessHandle::destroyForcibly);
    remove(client, mark);
    if (init.isPresent() && !await(() -> !ProcessTree.isRunning(init.get()))) {
      throw new IOException("the container " + mark + " still runs");
    }
  }

  @Override
  public Optional<ProcessHandle> init(Process starter) {
    return Optional.ofNullable(init);
  }

  @Override
  public synchronized void end(Process starter) {
    if (ended) {
      return;
    }
    ended = true;
    try {
      if (!endsUnaided(starter)) {
        reap(client, mark);
        var _ = await(() -> !starter.isAlive());
        starter.toHandle().destroyForcibly();
      }
      Files.deleteIfExists(record);
      watchman.destroyForcibly();
    } catch (IOException e) {
      LOG.warn("Could not end the container {}. Its watchman tries again.", mark, e);
      starter.toHandle().destroyForcibly();
      alertWatchman();
      ended = false;
    }
  }

  private void alertWatchman() {
    try {
      watchman.getOutputStream().close();
    } catch (IOException _) {
      // It has gone to work already.
    }
  }

  /** A signal is quicker than the engine, whose client then removes the container itself. */
  private boolean endsUnaided(Process starter) throws IOException {
    ProcessHandle known = init;
    if (known == null) {
      // A prologue that finds its input closed runs nothing.
      starter.getOutputStream().close();
      var _ = await(() -> !starter.isAlive());
      return false;
    }
    if (!ProcessTree.isRunning(known)) {
      return await(() -> !starter.isAlive());
    }
    return starter.isAlive()
        && known.destroyForcibly()
        && await(() -> !starter.isAlive() && !ProcessTree.isRunning(known));
  }

  private static Process watch(EngineClient client, String mark) throws IOException {
    List<String> line =
        new ArrayList<>(
            List.of(Launcher.utility("setsid").toString(), "/bin/sh", "-c", WATCHMAN, mark));
    line.addAll(client.line(removal(mark)));
    return client
        .builder(line)
        .redirectOutput(Redirect.DISCARD)
        .redirectError(Redirect.DISCARD)
        .start();
  }

  private static void remove(EngineClient client, String mark) {
    try {
      var _ = client.ask(removal(mark));
    } catch (IOException e) {
      // It may be gone or going. Whether it still runs is seen from its process.
      LOG.debug("The engine did not remove {}", mark, e);
    }
  }

  private static List<String> removal(String mark) {
    return List.of("rm", "--force", "--volumes", mark);
  }

  /** The eldest with the prologue's command line, since its forks have that too for a moment. */
  private static Optional<ProcessHandle> findInit(String mark) {
    String line = String.join("\0", Supervised.prologue(mark)) + "\0";
    List<ProcessHandle> found =
        ProcessHandle.allProcesses()
            .filter(process -> ProcessTree.read(process.pid(), "cmdline").startsWith(line))
            .toList();
    return found.stream()
        .filter(process -> process.parent().filter(found::contains).isEmpty())
        .findFirst();
  }

  /** It waits on an interrupted thread too. */
  private static boolean await(BooleanSupplier condition) {
    boolean interrupted = false;
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean() && System.nanoTime() - deadline < 0) {
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(MILLISECONDS.toNanos(2));
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return condition.getAsBoolean();
  }
}
