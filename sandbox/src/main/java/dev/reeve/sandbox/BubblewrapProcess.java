package dev.reeve.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One bwrap, from its start to the release of all that it held. */
final class BubblewrapProcess implements JailedProcess {
  private static final Duration SET_UP_LIMIT = Duration.ofSeconds(30);
  private static final int COMPLAINT_LIMIT = 4096;

  private final Process bwrap;
  private final Holdings held = new Holdings();
  private volatile boolean timedOut;

  private BubblewrapProcess(Process bwrap) {
    this.bwrap = bwrap;
  }

  static BubblewrapProcess spawn(List<String> arguments) throws IOException {
    var builder = new ProcessBuilder(arguments);
    builder.environment().clear();
    var started = new CompletableFuture<Process>();
    Threads.PARENT.execute(
        () -> {
          try {
            started.complete(builder.start());
          } catch (IOException | RuntimeException | OutOfMemoryError e) {
            started.completeExceptionally(e);
          }
        });
    try {
      // Not interruptible, or the process would start with nobody to end it.
      return new BubblewrapProcess(started.join());
    } catch (CompletionException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  long pid() {
    return bwrap.pid();
  }

  /** Closes the resource when the jail ends. */
  void hold(Closeable resource) {
    held.add(resource);
  }

  /** Waits for the prologue's line. */
  void awaitSetUp() throws IOException, InterruptedException {
    Future<Integer> ready = Threads.PIPES.submit(() -> stdout().read());
    try {
      if (ready.get(SET_UP_LIMIT.toSeconds(), TimeUnit.SECONDS) < 0) {
        throw new SandboxException(Capture.of(stderr(), COMPLAINT_LIMIT).text().strip());
      }
    } catch (ExecutionException | TimeoutException e) {
      throw new SandboxException("bwrap did not finish setting up", e);
    }
  }

  /** The jail's pid 1, once it is set up. */
  ProcessHandle init() {
    return ProcessTree.child(bwrap.toHandle())
        .orElseThrow(() -> new SandboxException("The jail ended as it started."));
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
    var _ = bwrap.onExit().thenRun(held::close);
  }

  @Override
  public OutputStream stdin() {
    return bwrap.getOutputStream();
  }

  @Override
  public InputStream stdout() {
    return bwrap.getInputStream();
  }

  @Override
  public InputStream stderr() {
    return bwrap.getErrorStream();
  }

  @Override
  public Exit waitFor() throws InterruptedException {
    int code = bwrap.waitFor();
    held.close();
    return new Exit(code, timedOut);
  }

  @Override
  public void kill() {
    if (bwrap.isAlive()) {
      ProcessTree.kill(bwrap.toHandle());
    }
    held.close();
  }

  @Override
  public void close() {
    kill();
    // With the process gone, this only closes its three pipes.
    bwrap.destroy();
  }

  private void expire() {
    timedOut = bwrap.isAlive();
    kill();
  }
}
