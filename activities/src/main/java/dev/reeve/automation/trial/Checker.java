package dev.reeve.automation.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.agent.tool.Jails;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Workstyle;
import dev.reeve.resource.project.Throwaway;
import dev.reeve.resource.project.Workplaces;
import dev.reeve.sandbox.Mount;
import dev.reeve.sandbox.Transcript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * Runs a hidden check in a jail of its own, on a copy of the trial's workspace. So it leaves no
 * trace where an agent could look, and gives the same answer when it is run again.
 */
public record Checker(Jails jails, Workplaces workplaces) {
  private static final int OUTPUT_LIMIT = 2_000;

  /** The script is in no file or argument list, where the code under test could read it. */
  private static final String SCRIPT =
      """
      export REEVE_ANSWER=~/answer.txt REEVE_INPUTS=~/inputs.json
      reeve_source=$(< ~/source) reeve_check=$(< ~/check)
      rm ~/source ~/check
      exec 2>&1
      set -e
      cp -R -P -p -- "$reeve_source"/. .
      eval "$reeve_check"
      """;

  record Finding(boolean holds, String output) {}

  Path workspaceOf(String run) {
    return workplaces.of(new SessionId(run), Workstyle.SCRATCH).workspace();
  }

  Finding check(String script, Path workspace, String answer, JsonNode inputs)
      throws InterruptedException {
    try (var scratch = new Throwaway(workplaces, null)) {
      Path home = Files.createDirectories(scratch.workplace().home());
      Path source = workspace.toRealPath();
      Files.write(home.resolve("source"), source.toString().getBytes(UTF_8));
      Files.write(home.resolve("check"), script.getBytes(UTF_8));
      Files.write(home.resolve("answer.txt"), answer.getBytes(UTF_8));
      Files.write(home.resolve("inputs.json"), Json.MAPPER.writeValueAsBytes(inputs));
      Transcript ended =
          jails
              .isolated()
              .examine(
                  scratch.workplace(),
                  Mount.readOnly(source),
                  List.of(jails.host().brain()),
                  SCRIPT,
                  OUTPUT_LIMIT);
      return new Finding(
          ended.exit().code() == 0 && !ended.exit().timedOut(), ended.stdout().text());
    } catch (IOException e) {
      throw Failure.unavailable("check_failed", "The check could not be set up: " + e);
    }
  }
}
