package dev.reeve.cli.scenario;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Cost;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "runs", addMethodSubcommands = false, description = "The runs of scenarios.")
public final class RunsCommand {
  private final Client client = Client.fromEnvironment();

  @Command(name = "list", description = "List the runs, newest first.")
  void list(
      @Option(names = "--scenario", paramLabel = "NAME", description = "Only this scenario's.")
          @Nullable String scenario,
      @Option(
              names = "--status",
              paramLabel = "STATUS",
              description = "running, waiting, succeeded, failed or stopped.")
          @Nullable String status,
      @Mixin Output output) {
    var query = new StringJoiner("&", "?", "").setEmptyValue("");
    if (scenario != null) {
      query.add(Api.route("scenario=%s", scenario));
    }
    if (status != null) {
      query.add(Api.route("status=%s", status));
    }
    output.list(client.api().list("/runs" + query), summary(), "No runs.");
  }

  @Command(name = "show", description = "Show a run and its steps.")
  void show(
      @Parameters(paramLabel = "ID", description = "The run.") String id, @Mixin Output output) {
    JsonNode run = get(id);
    output.print(
        run,
        screen -> {
          summary()
              .timeColumn("Ended", "endedAt")
              .column("Revision", "revision")
              .column(
                  "Inputs", it -> it.path("inputs").isEmpty() ? "" : Json.write(it.path("inputs")))
              .column("Result", it -> RunFollower.resultOf(it))
              .column("Error", "error")
              .column("Cost", it -> Cost.full(it.path("usage")))
              .printOne(screen, run);
          screen.line("");
          new Table()
              .column("Step", RunFollower::nameOf)
              .column("Kind", "kind")
              .column("Status", "status")
              .column("Card", "approvalId")
              .column(
                  "Session or run",
                  step -> step.path("sessionId").asString(step.path("runId").asString("")))
              .timeColumn("Due", "dueAt")
              .column("Problem", step -> step.at("/result/error").asString(""))
              .printList(screen, run.path("steps").valueStream().toList());
        });
  }

  @Command(name = "attach", description = "Follow a run, and answer its cards.")
  int attach(
      @Parameters(paramLabel = "ID", description = "The run.") String id, @Mixin Output output)
      throws InterruptedException {
    return new RunFollower(client, output).followUnless(false, get(id));
  }

  @Command(name = "stop", description = "Stop a run and its steps.")
  void stop(
      @Parameters(paramLabel = "ID", description = "The run.") String id, @Mixin Output output) {
    JsonNode run =
        client.api().post(Api.route("/runs/%s/stop", id), Json.MAPPER.createObjectNode());
    output.say(run, id + " has ended: " + run.path("status").asString() + ".");
  }

  @Command(
      name = "retry",
      description = "Take a failed or stopped run up again, from where it ended.")
  int retry(
      @Parameters(paramLabel = "ID", description = "The run.") String id,
      @Option(names = "--detach", description = "Return at once.") boolean detach,
      @Mixin Output output)
      throws InterruptedException {
    return new RunFollower(client, output)
        .followUnless(
            detach,
            client.api().post(Api.route("/runs/%s/retry", id), Json.MAPPER.createObjectNode()));
  }

  @Command(name = "signal", description = "Send a run an event that one of its steps waits for.")
  void signal(
      @Parameters(index = "0", paramLabel = "ID", description = "The run.") String id,
      @Parameters(index = "1", paramLabel = "EVENT", description = "The event's name.")
          String event,
      @Option(
              names = "--data",
              paramLabel = "JSON",
              defaultValue = "null",
              description = "What the event carries.")
          String data,
      @Mixin Output output) {
    ObjectNode signal = Json.MAPPER.createObjectNode().put("event", event);
    try {
      signal.set("data", Json.read(data, JsonNode.class));
    } catch (JacksonException e) {
      throw Failure.invalid("invalid_request", "--data is not JSON: " + e.getOriginalMessage());
    }
    var once = Map.of("Idempotency-Key", UUID.randomUUID().toString());
    Api api = client.api();
    output.say(
        Api.patiently(() -> api.post(Api.route("/runs/%s/signals", id), once, signal)),
        id + " has the event " + event + ".");
  }

  @Command(
      name = "delete",
      description = "Delete a run that has ended, with its sessions and workspace.")
  void delete(
      @Parameters(paramLabel = "ID", description = "The run.") String id, @Mixin Output output) {
    output.say(client.api().delete(Api.route("/runs/%s", id)), id + " is deleted.");
  }

  private JsonNode get(String id) {
    return client.api().get(Api.route("/runs/%s", id));
  }

  private static Table summary() {
    return new Table()
        .column("Id", "id")
        .column("Scenario", "scenario")
        .column("Status", "status")
        .column("State", "state")
        .column("Project", "project")
        .column("Origin", "origin")
        .timeColumn("Started", "createdAt");
  }
}
