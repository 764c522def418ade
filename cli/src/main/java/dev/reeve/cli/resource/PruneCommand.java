package dev.reeve.cli.resource;

import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "prune",
    description = {
      "Delete what is older than reeve.yaml's retention, or than the ages given.",
      "An age is such as 90d, or forever."
    })
public final class PruneCommand implements Runnable {
  @Mixin private Output output;

  @Option(names = "--sessions", paramLabel = "AGE", description = "Sessions idle for this long.")
  private @Nullable String sessions;

  @Option(names = "--runs", paramLabel = "AGE", description = "Runs that ended this long ago.")
  private @Nullable String runs;

  @Option(
      names = "--artifacts",
      paramLabel = "AGE",
      description = "The artifacts of sessions idle for this long.")
  private @Nullable String artifacts;

  @Option(
      names = "--trial-workspaces",
      paramLabel = "AGE",
      description = "The workspaces of trials that ended this long ago.")
  private @Nullable String trialWorkspaces;

  @Option(names = "--dry-run", description = "Count them, and delete nothing.")
  private boolean dryRun;

  @Override
  public void run() {
    ObjectNode request = Json.MAPPER.createObjectNode().put("dryRun", dryRun);
    request
        .putObject("olderThan")
        .put("sessions", sessions)
        .put("runs", runs)
        .put("artifacts", artifacts)
        .put("trial-workspaces", trialWorkspaces)
        .removeNulls();
    List<JsonNode> kinds =
        Client.fromEnvironment()
            .api()
            .withoutTimeLimit()
            .post("/retention/prune", request)
            .path("items")
            .valueStream()
            .toList();
    output.list(
        kinds,
        new Table()
            .column("What", "kind")
            .column(
                "Unused since",
                kind -> kind.hasNonNull("before") ? Table.localTime(kind.path("before")) : "kept")
            .column(dryRun ? "Would be deleted" : "Deleted", "count"),
        "");
  }
}
