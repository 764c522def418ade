package dev.reeve.cli.trial;

import dev.reeve.base.config.TextFile;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What {@code eval} and {@code eval live} are asked to try. */
final class EvalOptions {
  @Parameters(
      arity = "0..1",
      paramLabel = "BENCHMARK",
      description = "A name, or a .yaml file. Default: starter, the built-in one.")
  private @Nullable String benchmark;

  @Option(
      names = "--scenario",
      paramLabel = "NAME",
      description = "An A/B on this scenario's past inputs, in place of a benchmark.")
  private @Nullable String scenario;

  @Option(names = "--runtime", paramLabel = "RUNTIME", description = "Replaces that of every role.")
  private @Nullable String runtime;

  @Option(
      names = "--revision",
      paramLabel = "COMMIT",
      description = "The candidate. Default: the brain as it is now.")
  private @Nullable String revision;

  @Option(
      names = "--against",
      paramLabel = "COMMIT",
      description = "The incumbent. The exit code is then 0 only for a promotion.")
  private @Nullable String against;

  @Option(names = "--canary", description = "Ask only that the candidate is no worse.")
  private boolean canary;

  @Option(
      names = "--project",
      paramLabel = "NAME",
      description = "Whose skills the trials have, and whose runs an A/B takes.")
  private @Nullable String project;

  @Option(names = "--detach", description = "Return at once.")
  private boolean detach;

  int run(Client client, boolean live, Output output) throws InterruptedException {
    ObjectNode request =
        Json.MAPPER
            .createObjectNode()
            .put("benchmark", benchmark)
            .put("scenario", scenario)
            .put("runtime", runtime)
            .put("candidate", revision)
            .put("incumbent", against)
            .put("project", project)
            .put("canary", canary)
            .put("live", live);
    if (benchmark != null && benchmark.matches("(?i).*\\.ya?ml|.*/.*")) {
      String file = benchmark;
      String name =
          String.valueOf(Path.of(file).getFileName())
              .replaceFirst("(?i)\\.ya?ml$", "")
              .replaceAll("[^A-Za-z0-9]+", "-");
      request
          .put("benchmark", "%.64s".formatted(name.replaceFirst("^-|^$", "x")))
          .put(
              "source",
              new TextFile(file, "invalid_benchmark")
                  .read(Path.of(file))
                  .orElseThrow(() ->
                      Failure.notFound("benchmark_not_found", "There is no file " + file + ".")));
    }
    Api api = client.api();
    var once = Map.of("Idempotency-Key", UUID.randomUUID().toString());
    JsonNode started = Api.patiently(() -> api.post("/scorecards", once, request));
    String id = started.path("id").asString();
    if (detach) {
      output.say(started, "Started. reeve scorecards show " + id);
      return 0;
    }
    return ScorecardView.follow(api, id, output);
  }
}
