package dev.reeve.cli.resource;

import dev.reeve.base.json.Json;
import dev.reeve.base.text.Dollars;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "plans", addMethodSubcommands = false, description = "What `reeve plan` has made.")
public final class PlansCommand {
  private final Client client = Client.fromEnvironment();

  @Command(name = "list", description = "List the plans, newest first.")
  void list(@Mixin Output output) {
    output.list(client.api().list("/plans"), table().column("Goal", "goal"), "No plans.");
  }

  @Command(name = "show", description = "Show a plan as far as it has come.")
  void show(
      @Parameters(paramLabel = "ID", description = "The plan.") String id, @Mixin Output output) {
    output.one(
        client.api().get(Api.route("/plans/%s", id)),
        table()
            .column("Reason", "reason")
            .column("Planning cost", PlansCommand::cost)
            .column("Blueprint", plan -> plan.at("/details/picture").asString("")));
  }

  @Command(name = "stop", description = "Give up a plan that is not approved.")
  void stop(
      @Parameters(paramLabel = "ID", description = "The plan.") String id, @Mixin Output output) {
    JsonNode plan =
        client.api().post(Api.route("/plans/%s/stop", id), Json.MAPPER.createObjectNode());
    output.say(plan, id + " is " + plan.path("status").asString() + ".");
  }

  @Command(name = "save", description = "Save a finished plan in the brain as a scenario.")
  void save(
      @Parameters(paramLabel = "ID", description = "The plan.") String id,
      @Parameters(paramLabel = "NAME", description = "The new scenario.") String name,
      @Mixin Output output) {
    JsonNode saved =
        client
            .api()
            .post(
                Api.route("/plans/%s/scenario", id),
                Json.MAPPER.createObjectNode().put("name", name));
    output.say(
        saved,
        "Saved as %s. To run it: reeve scenarios run %s"
            .formatted(saved.path("path").asString(), name));
  }

  @Command(name = "delete", description = "Delete a closed plan. Its run stays.")
  void delete(
      @Parameters(paramLabel = "ID", description = "The plan.") String id, @Mixin Output output) {
    output.say(client.api().delete(Api.route("/plans/%s", id)), id + " is deleted.");
  }

  private static Table table() {
    return new Table()
        .column("Id", "id")
        .column("Status", "status")
        .column("Stage", "stage")
        .column("Card", "approvalId")
        .column("Run", "runId")
        .column("Project", "project")
        .timeColumn("Begun", "createdAt");
  }

  private static String cost(JsonNode plan) {
    JsonNode usage = plan.path("usage");
    return Dollars.of(usage.path("microUsd").asLong(), usage.path("unpricedCalls").asLong());
  }
}
