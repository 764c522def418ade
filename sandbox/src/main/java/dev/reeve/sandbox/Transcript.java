package dev.reeve.sandbox;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** How a process that was given all its input at once ended, and what it printed. */
public record Transcript(JailedProcess.Exit exit, Capture stdout, Capture stderr) {
  private static final int STDERR_LIMIT = 16 * 1024;

  /** Runs the process to its end and closes it. An interrupt kills it. */
  public static Transcript of(JailedProcess process, byte[] input, int outputLimit)
      throws InterruptedException {
    try (process) {
      Future<Capture> stdout = drain(process.stdout(), outputLimit);
      Future<Capture> stderr = drain(process.stderr(), STDERR_LIMIT);
      Threads.PIPES.execute(() -> feed(process.stdin(), input));
      return new Transcript(process.waitFor(), stdout.get(), stderr.get());
    } catch (ExecutionException e) {
      throw new SandboxException("The output of the jail was lost", e);
    }
  }

  private static Future<Capture> drain(InputStream stream, int limit) {
    return Threads.PIPES.submit(() -> Capture.of(stream, limit));
  }

  private static void feed(OutputStream stdin, byte[] input) {
    try (stdin) {
      stdin.write(input);
    } catch (IOException _) {
      // The process ended without reading it all. Its exit code tells why.
    }
  }
}
