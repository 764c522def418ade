package dev.reeve.cli.resource;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "runtimes",
    addMethodSubcommands = false,
    description = "The runtimes that turns run on, and which of them are limited or failing.")
public final class RuntimesCommand implements Runnable {
  private final Client client = Client.fromEnvironment();

  @Mixin private Output bare;

  @Override
  public void run() {
    list(bare);
  }

  @Command(name = "list", description = "List the runtimes.")
  void list(@Mixin Output output) {
    output.list(client.api().list("/runtimes"), table(), "No role has a runtime.");
  }

  @Command(name = "show", description = "Show a runtime.")
  void show(
      @Parameters(paramLabel = "RUNTIME", description = "As the list has it.") String runtime,
      @Mixin Output output) {
    output.one(
        client.api().list("/runtimes").stream()
            .filter(item -> item.path("runtime").asString("").equals(runtime))
            .findFirst()
            .orElseThrow(() ->
                Failure.notFound(
                    "runtime_not_found", "There is no such runtime. See `reeve runtimes`.")),
        table());
  }

  @Command(name = "reset", description = "Close a breaker now, and wake the turns that sleep.")
  void reset(
      @Parameters(paramLabel = "RUNTIME", arity = "0..1", description = "Default: all of them.")
          @Nullable String runtime,
      @Mixin Output output) {
    JsonNode body = Json.MAPPER.createObjectNode().put("runtime", runtime);
    List<JsonNode> reset =
        client.api().post("/runtimes/reset", body).path("items").valueStream().toList();
    output.list(reset, table(), "No role has a runtime.");
  }

  private static Table table() {
    return new Table()
        .column("Runtime", "runtime")
        .column("Breaker", item -> item.hasNonNull("openUntil") ? "open" : "closed")
        .timeColumn("Until", "openUntil")
        .column("Roles", "roles")
        .column("Reason", "reason");
  }
}
