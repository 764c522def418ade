package dev.reeve.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One jail, from its start to the release of all that it held. */
final class Supervised implements JailedProcess {
  /** How a backend's processes lie under its starter, which is bwrap or an engine's client. */
  interface Tree {
    Optional<ProcessHandle> init(Process starter);

    /** Returns when nothing of the jail runs. It is called again and again, and on any thread. */
    void end(Process starter);
  }

  /** Pid 1. It reports, waits to be released, and collects orphans while the command runs. */
  private static final String PROLOGUE = "echo; read -r released || exit; \"$@\"; exit $?";

  private static final Duration SET_UP_LIMIT = Duration.ofSeconds(30);
  private static final int COMPLAINT_LIMIT = 4096;

  private final Process starter;
  private final String mark;
  private final Tree tree;
  private final Holdings held = new Holdings();
  private volatile boolean timedOut;
  private @Nullable MountCheck mounts;

  private Supervised(Process starter, String mark, Tree tree) {
    this.starter = starter;
    this.mark = mark;
    this.tree = tree;
  }

  static String newMark() {
    return "reeve-" + UUID.randomUUID();
  }

  /** What goes before a jail's command. */
  static List<String> prologue(String mark) {
    return List.of("/bin/sh", "-c", PROLOGUE, mark);
  }

  static Supervised spawn(
      List<String> arguments, Map<String, String> environment, String mark, Tree tree)
      throws IOException {
    var builder = new ProcessBuilder(arguments);
    builder.environment().clear();
    builder.environment().putAll(environment);
    var started = new CompletableFuture<Process>();
    Threads.PARENT.execute(() -> {
      try {
        started.complete(builder.start());
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        started.completeExceptionally(e);
      }
    });
    try {
      // Not interruptible, or the process would start with nobody to end it.
      return new Supervised(started.join(), mark, tree);
    } catch (CompletionException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  String mark() {
    return mark;
  }

  long pid() {
    return starter.pid();
  }

  /** Closes the resource when the jail ends. */
  void hold(Closeable resource) {
    held.add(resource);
  }

  /** Whether the prologue's line is there to be read. */
  boolean hasReported() {
    try {
      return stdout().available() > 0;
    } catch (IOException _) {
      return false;
    }
  }

  /** Waits for the prologue's line. */
  void awaitSetUp() throws IOException, InterruptedException {
    if (hasReported() && stdout().read() >= 0) {
      return;
    }
    Future<Integer> ready = Threads.PIPES.submit(() -> stdout().read());
    try {
      if (ready.get(SET_UP_LIMIT.toSeconds(), TimeUnit.SECONDS) < 0) {
        throw new SandboxException(Capture.of(stderr(), COMPLAINT_LIMIT).text().strip());
      }
    } catch (ExecutionException | TimeoutException e) {
      throw new SandboxException("The jail did not finish setting up", e);
    }
  }

  /** The jail's pid 1, once it is set up. */
  ProcessHandle init() {
    return tree.init(starter)
        .orElseThrow(() -> new SandboxException("The jail ended as it started."));
  }

  /** Read once, when the jail is about to be released. */
  MountCheck mounts() {
    if (mounts == null) {
      mounts = new MountCheck(ProcessTree.read(init().pid(), "mountinfo"));
    }
    return mounts;
  }

  /**
   * Answers the prologue. Only now is the jail sure to die with this JVM: had that happened during
   * set-up, the prologue would find its input closed and run nothing.
   */
  void release(Duration timeout) throws IOException {
    stdin().write('\n');
    stdin().flush();
    Future<?> alarm =
        Threads.PARENT.schedule(
            () -> Threads.PIPES.execute(this::expire), timeout.toMillis(), TimeUnit.MILLISECONDS);
    hold(() -> alarm.cancel(false));
    var _ = starter.onExit().thenRun(this::kill);
  }

  @Override
  public OutputStream stdin() {
    return starter.getOutputStream();
  }

  @Override
  public InputStream stdout() {
    return starter.getInputStream();
  }

  @Override
  public InputStream stderr() {
    return starter.getErrorStream();
  }

  @Override
  public Exit waitFor() throws InterruptedException {
    int code = starter.waitFor();
    kill();
    return new Exit(code, timedOut);
  }

  @Override
  public void kill() {
    tree.end(starter);
    held.close();
  }

  @Override
  public void close() {
    kill();
    // With the process gone, this only closes its three pipes.
    starter.destroy();
  }

  private void expire() {
    timedOut = starter.isAlive();
    kill();
  }
}
