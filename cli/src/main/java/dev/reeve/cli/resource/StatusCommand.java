package dev.reeve.cli.resource;

import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Remote;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import dev.reeve.stack.Home;
import dev.reeve.stack.RunningServer;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "status",
    description = {"Show whether Reeve runs, and what it is doing.", "Exits 1 if it does not run."})
public final class StatusCommand implements Callable<Integer> {
  @Mixin private Output output;

  @Override
  public Integer call() {
    Home home = Home.from(System.getenv());
    Optional<RunningServer> server = home.runningServer();
    boolean remote = Remote.url(System.getenv()).isPresent();
    ObjectNode status = Json.MAPPER.createObjectNode();
    status.put("running", remote || server.isPresent()).put("home", home.root().toString());
    if (!remote && server.isEmpty()) {
      output.say(status, "Reeve is not running on " + home.root() + ".");
      return 1;
    }
    var api = new Api(home, System.getenv());
    status.put("url", api.url()).put("background", !remote && server.orElseThrow().background());
    api.get("/status").forEachEntry(status::set);
    output.one(
        status,
        new Table()
            .column("Reeve", StatusCommand::process)
            .timeColumn("Since", "startedAt")
            .timeColumn("Paused since", "pausedSince")
            .column("Home", "home")
            .column("API", "url")
            .column("Temporal", "temporal")
            .column("Temporal UI", "temporalUi")
            .column("Providers", StatusCommand::providers)
            .column("Telegram", "telegram")
            .column("Sessions", StatusCommand::sessions)
            .column("Approvals", s -> s.path("pendingApprovals").asLong(0) + " pending"));
    return 0;
  }

  private static String process(JsonNode status) {
    return "%s, running in the %s as process %s"
        .formatted(
            status.path("version").asString(""),
            status.path("background").asBoolean(false) ? "background" : "foreground",
            status.path("pid").asString(""));
  }

  private static String providers(JsonNode status) {
    return status
        .path("providers")
        .valueStream()
        .map(provider ->
            provider.path("name").asString("")
                + (provider.path("ready").asBoolean(false)
                    ? ": ready"
                    : ": needs " + provider.path("apiKeyEnv").asString("a key")))
        .collect(Collectors.joining("\n"));
  }

  private static String sessions(JsonNode status) {
    return "%d running, %d waiting"
        .formatted(
            status.at("/sessions/running").asLong(0), status.at("/sessions/waiting").asLong(0));
  }
}
