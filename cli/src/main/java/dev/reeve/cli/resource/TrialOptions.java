package dev.reeve.cli.resource;

import dev.reeve.base.json.Json;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** What a candidate is tried on. */
final class TrialOptions {
  @Option(
      names = "--scenario",
      paramLabel = "NAME",
      description = "Try it on the inputs of this scenario's past runs.")
  private @Nullable String scenario;

  @Option(names = "--benchmark", paramLabel = "NAME", description = "Try it on this benchmark.")
  private @Nullable String benchmark;

  ObjectNode body() {
    return Json.MAPPER.createObjectNode().put("scenario", scenario).put("benchmark", benchmark);
  }
}
