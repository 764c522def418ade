package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A process that is read and written now and then. It never waits for its reader, nor a writer for
 * it, and what lies between them is bounded.
 */
public final class LiveProcess implements AutoCloseable {
  /** The most unread characters that are kept, and the most bytes of input that may wait. */
  public static final int LIMIT = 1024 * 1024;

  private static final Duration QUIET = Duration.ofMillis(100);
  private static final int MOST_BURSTS = 5;

  /**
   * What a process has done since it was last asked.
   *
   * @param dropped the characters before {@code output} that did not fit
   * @param exit null while it runs
   */
  public record News(long dropped, String output, JailedProcess.@Nullable Exit exit) {}

  private final JailedProcess process;
  private final StringBuilder unread = new StringBuilder();
  private final AtomicInteger waitingInput = new AtomicInteger();
  private CompletableFuture<?> writes = CompletableFuture.completedFuture(null);
  private long dropped;
  private JailedProcess.@Nullable Exit exit;

  private LiveProcess(JailedProcess process) {
    this.process = process;
  }

  /** Takes over the process, whose first input does not count against the limit. */
  public static LiveProcess of(JailedProcess process, byte[] firstInput) {
    var live = new LiveProcess(process);
    live.enqueue(firstInput, false, 0);
    Threads.PIPES.execute(live::pump);
    return live;
  }

  /** Returns at once. False, with nothing sent, if too much earlier input is still unread. */
  public synchronized boolean send(byte[] input, boolean thenClose) {
    if (waitingInput.get() + input.length > LIMIT) {
      return false;
    }
    enqueue(input, thenClose, input.length);
    return true;
  }

  public synchronized boolean isRunning() {
    return exit == null;
  }

  /** Output comes in bursts, so once some is there this waits a moment for the rest. */
  public synchronized void awaitOutput(Duration patience) throws InterruptedException {
    await(() -> !unread.isEmpty(), patience);
    long seen = 0;
    for (int bursts = 0; bursts < MOST_BURSTS && seen < dropped + unread.length(); bursts++) {
      seen = dropped + unread.length();
      awaitExit(patience.compareTo(QUIET) < 0 ? patience : QUIET);
    }
  }

  public synchronized void awaitExit(Duration patience) throws InterruptedException {
    await(() -> false, patience);
  }

  public synchronized News take() {
    dropAllButNewest();
    var news = new News(dropped, unread.toString(), exit);
    dropped = 0;
    unread.setLength(0);
    unread.trimToSize();
    return news;
  }

  /** Kills the whole tree. What it wrote can still be taken. */
  @Override
  public void close() {
    process.kill();
  }

  private synchronized void await(BooleanSupplier enough, Duration patience)
      throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (exit == null && !enough.getAsBoolean() && deadline - System.nanoTime() > 0) {
      NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
  }

  private synchronized void enqueue(byte[] input, boolean thenClose, int counted) {
    waitingInput.addAndGet(counted);
    writes =
        writes.thenRunAsync(
            () -> {
              write(input, thenClose);
              waitingInput.addAndGet(-counted);
            },
            Threads.PIPES);
  }

  private void write(byte[] input, boolean thenClose) {
    OutputStream stdin = process.stdin();
    try {
      stdin.write(input);
      stdin.flush();
      if (thenClose) {
        stdin.close();
      }
    } catch (IOException _) {
      // It has ended, which its reader is told.
    }
  }

  private void pump() {
    JailedProcess.Exit ending = new JailedProcess.Exit(-1, false);
    try (process;
        Reader output = new InputStreamReader(process.stdout(), UTF_8)) {
      char[] buffer = new char[16 * 1024];
      for (int count; (count = output.read(buffer)) >= 0; ) {
        append(buffer, count);
      }
      ending = process.waitFor();
    } catch (IOException | InterruptedException _) {
      // Closing it has killed it, as nobody could hear from it again.
    } finally {
      end(ending);
    }
  }

  private synchronized void append(char[] buffer, int count) {
    if (unread.isEmpty()) {
      notifyAll();
    }
    unread.append(buffer, 0, count);
    // At twice the limit, so that each character is moved at most once.
    if (unread.length() >= 2 * LIMIT) {
      dropAllButNewest();
    }
  }

  private synchronized void end(JailedProcess.Exit ending) {
    exit = ending;
    notifyAll();
  }

  private void dropAllButNewest() {
    int excess = unread.length() - LIMIT;
    if (excess > 0) {
      excess += Character.isLowSurrogate(unread.charAt(excess)) ? 1 : 0;
      unread.delete(0, excess);
      dropped += excess;
    }
  }
}
