package dev.reeve.agent.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.reeve.base.json.Json;
import dev.reeve.sandbox.JailedProcess;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;

/**
 * The pipes of one runner process. Other threads read and write them, so that the turn's own can
 * always be interrupted, and waits on the runner for no longer than the silence that is allowed.
 */
final class Channel implements AutoCloseable {
  static final int MOST_WAITING = 32;

  private static final int KEPT_DIAGNOSTICS = 16 * 1024;
  private static final Duration GRACE = Duration.ofMillis(250);

  /** A message, or the reason that no more will come. */
  private interface Arrival {
    Incoming open() throws ProtocolError, RunnerGone, InterruptedException;
  }

  private final JailedProcess process;
  private final Duration silence;
  private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
  private volatile String diagnostics = "";
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().name("runner-in").factory());
  private final Thread diagnosing;

  Channel(JailedProcess process, Duration silence) {
    this.process = process;
    this.silence = silence;
    // A read of a pipe would hold on to a virtual thread's carrier.
    Thread.ofPlatform().daemon().name("runner-out").start(this::readMessages);
    diagnosing = Thread.ofPlatform().daemon().name("runner-err").start(this::readDiagnostics);
  }

  Incoming next() throws ProtocolError, RunnerGone, InterruptedException {
    Arrival arrival = arrivals.poll(silence.toMillis(), MILLISECONDS);
    if (arrival == null) {
      throw new RunnerGone("sent nothing for " + seconds() + " (does it flush each line?)");
    }
    return arrival.open();
  }

  void send(byte[] line) throws RunnerGone, InterruptedException {
    try {
      write(line).get(silence.toMillis(), MILLISECONDS);
    } catch (TimeoutException _) {
      throw new RunnerGone("read nothing for " + seconds());
    } catch (ExecutionException _) {
      // What it wrote last says more than a broken pipe does.
    }
  }

  /** Sends a line without waiting for the runner to read it. */
  void post(byte[] line) {
    var _ = write(line);
  }

  /** Says why the runner is about to be killed, and gives it a moment to exit by itself. */
  void dismiss(String reason) throws InterruptedException {
    post(Envelopes.event(Json.write(Envelopes.of("kernel.stop").put("reason", reason))));
    var _ =
        writer.submit(() -> {
          process.stdin().close();
          return null;
        });
    var _ = diagnosing.join(GRACE);
  }

  /** The end of what it wrote to stderr. */
  String diagnostics() throws InterruptedException {
    process.kill();
    var _ = diagnosing.join(GRACE);
    return diagnostics.strip();
  }

  private Future<?> write(byte[] line) {
    return writer.submit(() -> {
      process.stdin().write(line);
      process.stdin().flush();
      return null;
    });
  }

  private void readMessages() {
    var lines = new LineReader(process.stdout(), Envelopes.LONGEST_LINE);
    try {
      for (Optional<String> line = lines.next(); line.isPresent(); line = lines.next()) {
        Incoming message = Envelopes.read(line.get());
        if (arrivals.size() == MOST_WAITING) {
          arrivals.clear();
          throw new ProtocolError("more than " + MOST_WAITING + " requests wait for their turn.");
        }
        arrivals.add(() -> message);
      }
    } catch (ProtocolError error) {
      arrivals.add(() -> {
        throw error;
      });
    } catch (IOException _) {
      // The same as an end.
    }
    arrivals.add(() -> {
      throw new RunnerGone(ending());
    });
  }

  private String ending() throws InterruptedException {
    if (!diagnosing.join(GRACE)) {
      return "closed its output";
    }
    process.kill();
    return "exited with code " + process.waitFor().code();
  }

  private void readDiagnostics() {
    var stderr = new InputStreamReader(process.stderr(), UTF_8);
    char[] chunk = new char[8192];
    try {
      for (int count = stderr.read(chunk); count >= 0; count = stderr.read(chunk)) {
        String all = diagnostics + String.valueOf(chunk, 0, count);
        diagnostics = all.substring(Math.max(0, all.length() - KEPT_DIAGNOSTICS));
      }
    } catch (IOException _) {
      // The jail is gone.
    }
  }

  private String seconds() {
    return silence.toMillis() / 1000.0 + " s";
  }

  @Override
  public void close() {
    process.close();
    writer.shutdownNow();
  }
}
