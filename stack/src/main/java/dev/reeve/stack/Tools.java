package dev.reeve.stack;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The conda environment that holds the programs Reeve runs. */
public record Tools(Path prefix) {
  public static Tools from(Map<String, String> env) {
    String prefix = env.getOrDefault("REEVE_TOOLS", "");
    if (prefix.isEmpty()) {
      throw new StackFailure("REEVE_TOOLS is not set. Start Reeve through ./reeve or ./dev.");
    }
    return new Tools(Path.of(prefix).toAbsolutePath().normalize());
  }

  public Path program(String name) {
    Path program = prefix.resolve("bin").resolve(name);
    if (!Files.isExecutable(program)) {
      throw new StackFailure(
          "%s is missing. Remove %s, and ./reeve sets it up again.".formatted(program, prefix));
    }
    return program;
  }
}
