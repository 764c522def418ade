package dev.reeve.cli.resource;

import dev.reeve.base.json.Json;
import dev.reeve.base.text.Dollars;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "budgets", description = "Show each role's limits, and what it has spent of them.")
public final class BudgetsCommand implements Runnable {
  @Mixin private Output output;

  @Override
  public void run() {
    List<JsonNode> roles = Client.fromEnvironment().api().list("/budgets");
    var table =
        new Table()
            .column("Role", "role")
            .column("Per", "span")
            .column("Limit", line -> amount(line, "limit"))
            .column("Spent", line -> amount(line, "spent"))
            .column("Problem", "error");
    output.print(
        Output.listOf(roles),
        screen -> table.printList(screen, roles.stream().flatMap(BudgetsCommand::lines).toList()));
  }

  private static Stream<JsonNode> lines(JsonNode role) {
    return role.path("limits").isEmpty()
        ? Stream.of(role)
        : role.path("limits")
            .valueStream()
            .map(line ->
                Json.MAPPER
                    .createObjectNode()
                    .setAll((ObjectNode) line)
                    .set("role", role.path("role")));
  }

  private static String amount(JsonNode line, String field) {
    if (!line.has(field)) {
      return "";
    }
    long amount = line.path(field).asLong();
    return switch (line.path("measure").asString()) {
      case "microUsd" -> Dollars.of(amount, 0);
      case "workMillis" -> UsageCommand.time(Duration.ofMillis(amount));
      case String unit -> "%,d %s".formatted(amount, unit);
    };
  }
}
