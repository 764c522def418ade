package dev.reeve.cli.resource;

import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "marketplace",
    addMethodSubcommands = false,
    description = "Skills, roles and runners to share between projects and homes.")
public final class MarketplaceCommand {
  private static final String ITEMS = "/marketplace/items";
  private static final String INSTALLATIONS = "/marketplace/installations";
  private static final Duration LOOK_EVERY = Duration.ofMillis(500);

  private final Client client = Client.fromEnvironment();

  @Command(name = "publish", description = "Publish what the brain has committed at a path.")
  void publish(
      @Parameters(paramLabel = "PATH", description = "Such as skills/NAME.") String path,
      @Parameters(paramLabel = "DESCRIPTION", arity = "1..*", description = "What it is for.")
          List<String> words,
      @Option(
              names = "--project",
              paramLabel = "NAME",
              description = "Take it from this project's revision.")
          @Nullable String project,
      @Mixin Output output) {
    JsonNode body =
        body()
            .put("path", path)
            .put("description", String.join(" ", words))
            .put("project", project);
    output.one(client.api().post(ITEMS, body), items());
  }

  @Command(name = "search", description = "Find items, or list them all.")
  void search(
      @Parameters(paramLabel = "WORD", arity = "0..*", description = "Each must occur.")
          @Nullable List<String> words,
      @Option(
              names = "--state",
              paramLabel = "STATE",
              description = "Default: all but quarantined.")
          @Nullable String state,
      @Mixin Output output) {
    String route =
        ITEMS
            + Api.route("?state=%s", state == null ? "" : state)
            + (words == null ? "" : Api.route("&query=%s", String.join(" ", words)));
    output.list(client.api().list(route), items(), "No item fits.");
  }

  @Command(name = "show", description = "Print an item's files.")
  void show(
      @Parameters(paramLabel = "ITEM", description = "Its id.") String id, @Mixin Output output) {
    JsonNode files = client.api().get(ITEMS + Api.route("/%s/files", id));
    output.print(
        files,
        screen ->
            files.forEachEntry(
                (path, file) -> screen.line("==> " + path + "\n" + file.path("text").asString())));
  }

  @Command(name = "state", description = "Change an item's state.")
  void state(
      @Parameters(paramLabel = "ITEM", description = "Its id.") String id,
      @Parameters(
              paramLabel = "STATE",
              description = "experimental, proven, deprecated or quarantined.")
          String state,
      @Option(
              names = "--expected",
              paramLabel = "STATE",
              description = "Fail unless it is in this one.")
          @Nullable String expected,
      @Mixin Output output) {
    JsonNode body = body().put("state", state).put("expected", expected);
    output.one(client.api().post(ITEMS + Api.route("/%s/state", id), body), items());
  }

  @Command(name = "install", description = "Install an item for a project.")
  void install(
      @Parameters(paramLabel = "ITEM", description = "Its id.") String id,
      @Mixin ProjectOption project,
      @Mixin Output output) {
    JsonNode body = body().put("item", id).put("project", project.orCurrent(client));
    tell(client.api().post(INSTALLATIONS, body), output);
  }

  @Command(name = "installations", description = "List the installations, newest first.")
  void installations(@Mixin ProjectOption project, @Mixin Output output) {
    Table table =
        new Table()
            .column("Id", "id")
            .column("Item", "item")
            .column("Project", "project")
            .column("Status", "status")
            .column("Canary", "canary");
    output.list(client.api().list(project.narrowing(INSTALLATIONS)), table, "No installations.");
  }

  @Command(name = "canary", description = "Try an installation, and activate it if it is healthy.")
  void canary(
      @Parameters(paramLabel = "INSTALLATION", description = "Its id.") String id,
      @Mixin TrialOptions trial,
      @Option(names = "--detach", description = "Only start the canary.") boolean detach,
      @Mixin Output output)
      throws InterruptedException {
    Api api = client.api();
    JsonNode started = api.post(INSTALLATIONS + Api.route("/%s/canary", id), trial.body());
    String canary = started.path("canary").asString();
    if (detach) {
      output.say(started, "Started the canary " + canary + ".");
      return;
    }
    output.progress().line("Waiting for the canary " + canary + ".");
    while (!Api.patiently(() -> api.get(Api.route("/scorecards/%s", canary))).has("endedAt")) {
      Thread.sleep(LOOK_EVERY);
    }
    activate(id, canary, output);
  }

  @Command(name = "activate", description = "Activate an installation whose canary is healthy.")
  void activate(
      @Parameters(paramLabel = "INSTALLATION", description = "Its id.") String id,
      @Option(names = "--canary", paramLabel = "TRIAL", description = "Default: its latest.")
          @Nullable String canary,
      @Mixin Output output) {
    JsonNode body = body().put("canary", canary);
    tell(client.api().post(INSTALLATIONS + Api.route("/%s/activate", id), body), output);
  }

  private static void tell(JsonNode installation, Output output) {
    String sentence =
        installation.has("activatedAt")
            ? "%s is active for %s."
            : "%s is a candidate for %s. Next: `reeve marketplace canary %s`.";
    output.say(
        installation,
        sentence.formatted(
            installation.path("item").asString(),
            installation.path("project").asString(),
            installation.path("id").asString()));
  }

  private static ObjectNode body() {
    return Json.MAPPER.createObjectNode();
  }

  private static Table items() {
    return new Table()
        .column("Id", "id")
        .column("Kind", "kind")
        .column("State", "state")
        .column("Description", "description");
  }
}
