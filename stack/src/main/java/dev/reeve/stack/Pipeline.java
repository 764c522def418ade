package dev.reeve.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * What came of running programs, each of which read the output of the one before.
 *
 * @param output of the last
 * @param complaints the lines that any of them wrote as errors
 */
record Pipeline(List<Integer> exitCodes, String output, List<String> complaints) {
  private static final int QUOTED_LINES = 5;

  /** No TAR_OPTIONS or PGHOST of the user's steers it. */
  static ProcessBuilder command(Object... words) {
    var builder =
        new ProcessBuilder(new ArrayList<>(Stream.of(words).map(String::valueOf).toList()));
    builder.environment().keySet().retainAll(List.of("PATH", "HOME", "LC_ALL"));
    return builder;
  }

  static Pipeline run(ProcessBuilder... commands) throws IOException, InterruptedException {
    List<Process> processes = ProcessBuilder.startPipeline(List.of(commands));
    try {
      processes.getFirst().getOutputStream().close();
      List<CompletableFuture<String>> errors =
          processes.stream().map(process -> read(process.getErrorStream())).toList();
      CompletableFuture<String> output = read(processes.getLast().getInputStream());
      List<Integer> exitCodes = new ArrayList<>();
      for (Process process : processes) {
        exitCodes.add(process.waitFor());
      }
      return new Pipeline(
          exitCodes, output.join(), errors.stream().flatMap(text -> text.join().lines()).toList());
    } finally {
      processes.forEach(Process::destroy);
    }
  }

  /** Returns the output, if every program succeeded. */
  String require(String otherwise) {
    if (exitCodes.stream().anyMatch(code -> code != 0)) {
      throw failure(otherwise);
    }
    return output;
  }

  StackFailure failure(String what) {
    int first = Math.max(0, complaints.size() - QUOTED_LINES);
    return new StackFailure(
        what + ":\n  " + String.join("\n  ", complaints.subList(first, complaints.size())));
  }

  private static CompletableFuture<String> read(InputStream stream) {
    var text = new CompletableFuture<String>();
    Thread.ofPlatform()
        .daemon()
        .start(() -> {
          try (stream) {
            text.complete(new String(stream.readAllBytes(), UTF_8));
          } catch (IOException e) {
            text.complete(e.toString());
          }
        });
    return text;
  }
}
