package dev.reeve.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One bwrap, from its start to the release of all that it held. */
final class BubblewrapProcess implements JailedProcess {
  private static final Logger LOG = LoggerFactory.getLogger(BubblewrapProcess.class);
  private static final Duration SET_UP_LIMIT = Duration.ofSeconds(30);
  private static final int COMPLAINT_LIMIT = 4096;

  private final Process bwrap;
  private final Deque<Closeable> held = new ArrayDeque<>();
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
  synchronized void hold(Closeable resource) {
    held.push(resource);
  }

  /**
   * Waits for the prologue's line, then answers it. Only now is the jail sure to die with this JVM:
   * had that happened during set-up, the prologue would find its input closed and run nothing.
   */
  void release(Duration timeout) throws IOException, InterruptedException {
    Future<Integer> ready = Threads.PIPES.submit(() -> stdout().read());
    try {
      if (ready.get(SET_UP_LIMIT.toSeconds(), TimeUnit.SECONDS) < 0) {
        throw new SandboxException(Capture.of(stderr(), COMPLAINT_LIMIT).text().strip());
      }
    } catch (ExecutionException | TimeoutException e) {
      throw new SandboxException("bwrap did not finish setting up", e);
    }
    stdin().write('\n');
    stdin().flush();
    Future<?> alarm =
        Threads.PARENT.schedule(
            () -> Threads.PIPES.execute(this::expire), timeout.toMillis(), TimeUnit.MILLISECONDS);
    hold(() -> alarm.cancel(false));
    var _ = bwrap.onExit().thenRun(this::letGo);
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
    letGo();
    return new Exit(code, timedOut);
  }

  @Override
  public void kill() {
    if (bwrap.isAlive()) {
      ProcessTree.kill(bwrap.toHandle());
    }
    letGo();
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

  private synchronized void letGo() {
    while (!held.isEmpty()) {
      try {
        held.pop().close();
      } catch (IOException e) {
        LOG.warn("Could not clean up after a jail", e);
      }
    }
  }
}
