package dev.reeve.resource.forge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A program on the host, run without a terminal so that it can prompt nobody. */
final class Program {
  static final int OUTPUT_LIMIT = 64 * 1024 * 1024;
  private static final int ERROR_LIMIT = 64 * 1024;

  /** An SSH master or a credential cache may outlive the program, and hold its pipes open. */
  private static final Duration LINGER = Duration.ofSeconds(2);

  record Exit(int code, String out, String err) {
    boolean succeeded() {
      return code == 0;
    }
  }

  private final Path executable;
  private final Path directory;
  private final Map<String, String> environment;
  private final Duration timeout;

  Program(Path executable, Path directory, Map<String, String> environment, Duration timeout) {
    this.executable = executable;
    this.directory = directory;
    this.environment = environment;
    this.timeout = timeout;
  }

  Exit run(String... arguments) throws InterruptedException {
    return feed(new byte[0], arguments);
  }

  Exit feed(byte[] input, String... arguments) throws InterruptedException {
    String name = executable.getFileName() + " " + arguments[0];
    List<String> command = new ArrayList<>(List.of("setsid", "--wait", executable.toString()));
    command.addAll(List.of(arguments));
    var builder = new ProcessBuilder(command).directory(directory.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    Process process;
    try {
      process = builder.start();
    } catch (IOException e) {
      throw Failure.unavailable("git_failed", name + " could not be started: " + e.getMessage());
    }
    try {
      var _ = inBackground(() -> write(input, process.getOutputStream()));
      Future<byte[]> out = inBackground(() -> read(process.getInputStream(), OUTPUT_LIMIT + 1));
      Future<byte[]> err = inBackground(() -> read(process.getErrorStream(), ERROR_LIMIT));
      byte[] output = out.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
      if (output.length > OUTPUT_LIMIT) {
        throw Failure.tooLarge("output_too_large", name + " printed more than 64 MiB.");
      }
      if (!process.waitFor(timeout)) {
        throw new TimeoutException();
      }
      int code = process.exitValue();
      return new Exit(code, new String(output, UTF_8), code == 0 ? "" : complaint(err));
    } catch (TimeoutException _) {
      throw Failure.unavailable(
          "git_failed", name + " did not finish in " + timeout.toSeconds() + " s.");
    } catch (ExecutionException e) {
      throw Failure.unavailable("git_failed", name + " could not be read: " + e.getCause());
    } finally {
      if (process.isAlive()) {
        // On SIGTERM git removes its lock files.
        process.descendants().forEach(ProcessHandle::destroy);
        process.destroy();
      }
    }
  }

  private static String complaint(Future<byte[]> err)
      throws InterruptedException, ExecutionException {
    try {
      return new String(err.get(LINGER.toMillis(), TimeUnit.MILLISECONDS), UTF_8).strip();
    } catch (TimeoutException _) {
      return "";
    }
  }

  private static byte[] write(byte[] bytes, OutputStream stream) throws IOException {
    try (stream) {
      stream.write(bytes);
      return bytes;
    }
  }

  private static byte[] read(InputStream stream, int limit) throws IOException {
    try (stream) {
      return stream.readNBytes(limit);
    }
  }

  /** A pipe's read blocks its carrier, so it gets a thread of its own. */
  private static Future<byte[]> inBackground(Callable<byte[]> work) {
    var task = new FutureTask<>(work);
    Thread.ofPlatform().daemon().start(task);
    return task;
  }
}
