package dev.reeve.cli.resource;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "memory",
    addMethodSubcommands = false,
    description = "Facts that agents recall in later sessions.")
public final class MemoryCommand {
  /** Whose memories are meant. */
  static final class Scope {
    @Mixin private ProjectOption project = new ProjectOption();

    @Option(names = "--no-project", description = "For the sessions that have no project.")
    private boolean none;

    @Nullable String project(Client client) {
      if (none && project.isGiven()) {
        throw Failure.invalid("invalid_request", "Give --project or --no-project, not both.");
      }
      return none ? null : project.orCurrent(client);
    }
  }

  private final Client client = Client.fromEnvironment();

  @Command(name = "add", description = "Add a memory.")
  void add(
      @Parameters(paramLabel = "TEXT", arity = "1..*", description = "One fact.")
          List<String> words,
      @Mixin Scope scope,
      @Mixin Output output) {
    JsonNode memory =
        client
            .api()
            .post(
                "/memories",
                Json.MAPPER
                    .createObjectNode()
                    .put("text", String.join(" ", words))
                    .put("project", scope.project(client)));
    output.say(
        memory,
        "Remembered as %s, for %s."
            .formatted(
                memory.path("id").asString(),
                memory.path("project").asString("the sessions that have no project")));
  }

  @Command(name = "search", description = "Find memories by meaning and by words.")
  void search(
      @Parameters(paramLabel = "QUERY", arity = "1..*", description = "What to look for.")
          List<String> words,
      @Option(names = "--limit", paramLabel = "N", defaultValue = "10", description = "Up to 50.")
          int limit,
      @Mixin Scope scope,
      @Mixin Output output) {
    String project = scope.project(client);
    JsonNode found =
        client
            .api()
            .get(
                Api.route("/memories/search?query=%s", String.join(" ", words))
                    + "&limit="
                    + limit
                    + (project == null ? "" : Api.route("&project=%s", project)));
    found.path("notices").forEach(notice -> Screen.err().line(notice.asString()));
    output.list(found.path("items").valueStream().toList(), table(), "No memory fits.");
  }

  @Command(name = "list", description = "List the memories, newest first.")
  void list(@Mixin ProjectOption project, @Mixin Output output) {
    output.list(client.api().list(project.narrowing("/memories")), table(), "No memories.");
  }

  @Command(name = "forget", description = "Delete a memory.")
  void forget(
      @Parameters(paramLabel = "ID", description = "The memory.") String id, @Mixin Output output) {
    client.api().delete(Api.route("/memories/%s", id));
    output.say(Json.MAPPER.createObjectNode().put("forgotten", id), "Forgot " + id + ".");
  }

  private static Table table() {
    return new Table()
        .column("Id", "id")
        .column("Project", "project")
        .column("Session", "session")
        .timeColumn("Added", "createdAt")
        .column("Text", "text");
  }
}
