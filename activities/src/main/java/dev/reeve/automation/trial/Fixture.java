package dev.reeve.automation.trial;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.reeve.automation.scenario.Start;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The public half of a task: a scenario, its inputs, and the workspace that it starts in.
 *
 * @param source the scenario's text, unless it is that of the trial's revision
 * @param origin a repository to start from, in place of the files
 * @param signals the events that the past run was sent
 */
record Fixture(
    String scenario,
    @Nullable String source,
    JsonNode inputs,
    Map<String, String> files,
    @Nullable Origin origin,
    List<Signal> signals) {
  private static final int MOST_FILES = 500;
  private static final int LONGEST_PATH = 250;

  record Origin(String directory, String commit) {}

  record Signal(String name, String data) {}

  /** One turn of a role. The prompt is an input, so that none of it is read as a template. */
  static Fixture ofPrompt(String role, String prompt, Map<String, String> files) {
    if (files.size() > MOST_FILES) {
      throw Failure.invalid("invalid_benchmark", "a task has at most " + MOST_FILES + " files.");
    }
    files.keySet().forEach(path -> checkPath(path, files.keySet()));
    String source =
        "role: %s\ninputs: {task: {type: string}}\nprompt: ${{ inputs.task }}\n"
            .formatted(Json.write(role));
    return new Fixture(
        "trial",
        source,
        Json.MAPPER.createObjectNode().put("task", prompt),
        files,
        null,
        List.of());
  }

  Start start(String revision, String runOrigin) {
    return new Start(scenario, source, inputs, null, false, revision, runOrigin, null);
  }

  /** Into a directory that does not exist yet. A file that starts with #! is executable. */
  void unpack(Path workspace, Origins origins) throws InterruptedException {
    try {
      Files.createDirectories(workspace);
      if (origin != null) {
        origins.copy(origin, workspace.toRealPath());
      }
      for (Map.Entry<String, String> file : files.entrySet()) {
        Path path = workspace.resolve(file.getKey());
        Files.createDirectories(requireNonNull(path.getParent()));
        Files.writeString(path, file.getValue().replaceAll("\\p{Cs}", "\uFFFD"));
        if (file.getValue().startsWith("#!")) {
          Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
        }
      }
    } catch (IOException e) {
      throw Failure.unavailable("fixture_failed", "The workspace could not be made: " + e);
    }
  }

  private static void checkPath(String path, Set<String> all) {
    if (path.getBytes(UTF_8).length > LONGEST_PATH
        || Splitter.on('/')
            .splitToStream(path)
            .anyMatch(part -> part.matches("(?is)|\\.\\.?|\\.git|.*[\\p{Cntrl}\\p{Cs}].*"))
        || all.stream().anyMatch(other -> other.startsWith(path + "/"))) {
      throw Failure.invalid(
          "invalid_benchmark",
          "\"%.64s\" cannot be a file: give a relative path of up to %d bytes, with no .. or .git, that is no other file's directory."
              .formatted(path, LONGEST_PATH));
    }
  }
}
