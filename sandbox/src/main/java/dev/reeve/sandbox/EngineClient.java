package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The {@code docker} or {@code podman} program, and the variables that it is given. */
record EngineClient(Path program, Map<String, String> environment) {
  private static final int PATIENCE_SECONDS = 30;

  /** Engines pass some variables on to their containers, so they get only what locates them. */
  private static final Pattern NEEDED =
      Pattern.compile(
          "HOME|USER|TMPDIR|DBUS_SESSION_BUS_ADDRESS|(XDG|DOCKER|PODMAN|CONTAINERS?)_.*");

  static EngineClient find(String name, Map<String, String> usersEnvironment) throws IOException {
    List<String> path =
        Stream.of(usersEnvironment.getOrDefault("PATH", "").split(":"))
            .filter(entry -> entry.startsWith("/"))
            .toList();
    Map<String, String> environment = new HashMap<>(usersEnvironment);
    environment.keySet().removeIf(NEEDED.asMatchPredicate().negate());
    environment.put("PATH", String.join(":", path));
    return path.stream()
        .map(directory -> Path.of(directory, name))
        .filter(Files::isExecutable)
        .findFirst()
        .map(program -> new EngineClient(program, environment))
        .orElseThrow(() -> new IOException("it is not on the PATH."));
  }

  List<String> line(List<String> arguments) {
    return Stream.concat(Stream.of(program.toString()), arguments.stream()).toList();
  }

  ProcessBuilder builder(List<String> line) {
    var builder = new ProcessBuilder(line);
    builder.environment().clear();
    builder.environment().putAll(environment);
    return builder;
  }

  /**
   * What it prints. An interrupt does not cut this short, since a stop depends on it.
   *
   * @throws IOException with its complaint
   */
  String ask(List<String> arguments) throws IOException {
    Process process = builder(line(arguments)).start();
    try {
      CompletableFuture<String> answer = text(process.getInputStream());
      CompletableFuture<String> complaint = text(process.getErrorStream());
      CompletableFuture.allOf(answer, complaint, process.onExit())
          .orTimeout(PATIENCE_SECONDS, SECONDS)
          .join();
      if (process.exitValue() != 0) {
        throw new IOException(complaint.join());
      }
      return answer.join();
    } catch (CompletionException e) {
      throw new IOException("it did not answer in " + PATIENCE_SECONDS + " s.", e);
    } finally {
      process.destroyForcibly();
    }
  }

  private static CompletableFuture<String> text(InputStream stream) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return new String(stream.readAllBytes(), UTF_8).strip();
          } catch (IOException e) {
            return e.toString();
          }
        },
        Threads.PIPES);
  }
}
