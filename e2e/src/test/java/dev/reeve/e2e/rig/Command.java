package dev.reeve.e2e.rig;

import static dev.reeve.e2e.base.Names.unique;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.base.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A started program, with only the environment given. Its output stays in target/e2e-output. */
public final class Command implements AutoCloseable {
  /** How a program ended. */
  public record Exit(int code, String out, String err) {
    /** Standard output, once the exit code is checked. */
    public String expect(int expected) {
      assertThat(code).as("the exit code, after:%n%s%s", out, err).isEqualTo(expected);
      return out;
    }

    public Json json() {
      return Json.parse(expect(0));
    }
  }

  private static final Path OUTPUT = Path.of("target", "e2e-output").toAbsolutePath();

  private final Process process;
  private final Path out;
  private final Path err;

  Command(List<String> line, Map<String, String> environment, Path directory) {
    String name = unique(directory.getFileName().toString());
    out = Unchecked.get(() -> Files.createDirectories(OUTPUT)).resolve(name + ".out");
    err = OUTPUT.resolve(name + ".err");
    var builder = new ProcessBuilder(line).directory(directory.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    process =
        Unchecked.get(builder.redirectOutput(out.toFile()).redirectError(err.toFile())::start);
  }

  public ProcessHandle process() {
    return process.toHandle();
  }

  /** The descendants that run one of these programs. */
  public List<ProcessHandle> descendants(String... programs) {
    return process
        .descendants()
        .filter(child -> List.of(programs).contains(Proc.name(child)))
        .toList();
  }

  public String output() {
    return text(out) + text(err);
  }

  /** Waits for output that matches, and returns the match's last group. */
  public String awaitOutput(String regex) {
    Pattern pattern = Pattern.compile(regex);
    return Wait.forValue(
        regex + " in " + out,
        () -> {
          boolean alive = process.isAlive();
          Optional<String> found =
              pattern
                  .matcher(output())
                  .results()
                  .findFirst()
                  .map(match -> match.group(match.groupCount()));
          assertThat(alive || found.isPresent()).as("It ended with:%n%s", output()).isTrue();
          return found;
        });
  }

  public void type(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  /** Closes the input, and waits for the end. */
  public Exit finish() {
    return Unchecked.get(() -> {
      process.getOutputStream().close();
      assertThat(process.waitFor(Wait.PATIENCE)).as("It ends, after:%n%s", output()).isTrue();
      return new Exit(process.exitValue(), text(out), text(err));
    });
  }

  /** Sends SIGTERM, and SIGKILL if that is not enough. */
  @Override
  public void close() {
    process.destroy();
    if (!Unchecked.get(() -> process.waitFor(Wait.PATIENCE))) {
      process.destroyForcibly();
    }
  }

  private static String text(Path file) {
    return new String(Unchecked.get(() -> Files.readAllBytes(file)), UTF_8);
  }
}
