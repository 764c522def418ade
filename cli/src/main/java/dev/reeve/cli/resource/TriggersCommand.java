package dev.reeve.cli.resource;

import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "triggers",
    addMethodSubcommands = false,
    description = "The schedules and webhooks that start scenarios.")
public final class TriggersCommand {
  /** Which trigger is meant. */
  static final class Named {
    @Parameters(index = "0", paramLabel = "SCENARIO", description = "The scenario.")
    private String scenario = "";

    @Parameters(index = "1", paramLabel = "NAME", description = "Its trigger.")
    private String name = "";

    String route(String end) {
      return Api.route("/triggers/%s/%s", scenario, name) + end;
    }
  }

  private final Client client = Client.fromEnvironment();

  @Command(name = "list", description = "List the triggers, and when each schedule ticks next.")
  void list(@Mixin Output output) {
    output.list(client.api().list("/triggers"), table(), "No scenario has a trigger.");
  }

  @Command(name = "show", description = "Show a trigger.")
  void show(@Mixin Named trigger, @Mixin Output output) {
    output.one(
        client.api().get(trigger.route("")),
        table()
            .column("Skipped", item -> item.at("/schedule/skipped").asString(""))
            .column("Missed", item -> item.at("/schedule/missed").asString("")));
  }

  @Command(name = "history", description = "List a trigger's latest 100 ticks or deliveries.")
  void history(@Mixin Named trigger, @Mixin Output output) {
    List<JsonNode> firings =
        client.api().get(trigger.route("/firings")).path("items").valueStream().toList();
    output.list(
        firings,
        new Table()
            .timeColumn("At", "at")
            .column("Run", "runId")
            .column("Id", "id")
            .column("Error", "error"),
        "It has not fired.");
  }

  @Command(name = "pause", description = "Pause a schedule.")
  void pause(@Mixin Named trigger, @Mixin Output output) {
    steer(trigger, "pause", output, "Paused. A run that has begun goes on.");
  }

  @Command(name = "resume", description = "End a schedule's pause.")
  void resume(@Mixin Named trigger, @Mixin Output output) {
    steer(trigger, "resume", output, "Resumed.");
  }

  @Command(name = "fire", description = "Have a schedule tick now.")
  void fire(@Mixin Named trigger, @Mixin Output output) {
    steer(trigger, "fire", output, "It ticks now. A run starts unless the last one is still open.");
  }

  private void steer(Named trigger, String verb, Output output, String sentence) {
    var _ = client.api().post(trigger.route("/" + verb), Json.MAPPER.createObjectNode());
    output.say(Json.MAPPER.createObjectNode().put("done", verb), sentence);
  }

  private static Table table() {
    return new Table()
        .column("Scenario", "scenario")
        .column("Name", "name")
        .column("When", TriggersCommand::when)
        .column(
            "Next",
            item ->
                item.at("/schedule/paused").asBoolean(false)
                    ? "paused"
                    : Table.localTime(item.at("/schedule/next/0")))
        .column("Last run", item -> item.at("/last/runId").asString(""))
        .column(
            "Problem", item -> item.path("problem").asString(item.at("/last/error").asString("")));
  }

  private static String when(JsonNode trigger) {
    JsonNode timing = trigger.at("/schedule/timing");
    if (timing.has("every")) {
      return "every " + timing.path("every").asString().substring(2).toLowerCase(Locale.ROOT);
    }
    if (timing.has("cron")) {
      return timing.path("cron").asString() + " " + timing.path("timezone").asString();
    }
    return trigger.has("webhook") ? "POST " + trigger.at("/webhook/path").asString() : "";
  }
}
