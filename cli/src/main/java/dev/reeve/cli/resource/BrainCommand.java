package dev.reeve.cli.resource;

import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Table;
import dev.reeve.cli.screen.Text;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "brain",
    addMethodSubcommands = false,
    description = "The brain's sync and revisions, and the projects that are pinned to one.")
public final class BrainCommand {
  /** Which project is moved, and from where. */
  static final class Move {
    @Parameters(index = "0", paramLabel = "PROJECT", description = "The project.")
    private String project;

    @Option(
        names = "--expected",
        paramLabel = "REVISION",
        description = "Fail unless this is the project's active revision.")
    private @Nullable String expected;

    @Mixin private Output output;
  }

  /** How many lines are shown. */
  static final class Limit {
    @Option(
        names = {"-n", "--limit"},
        paramLabel = "N",
        description = "How many, up to 500. Default: 20.")
    private int count = 20;
  }

  private final Client client = Client.fromEnvironment();

  @Command(name = "status", description = "Show the head, and how the last sync went.")
  void status(@Mixin Output output) {
    show(client.api().get("/brain"), output);
  }

  @Command(name = "sync", description = "Commit, pull and push now.")
  int sync(@Mixin Output output) {
    JsonNode status = client.api().post("/brain/sync", Json.MAPPER.createObjectNode());
    show(status, output);
    return status.has("problem") ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  @Command(name = "history", description = "List the revisions, and the projects at each.")
  void history(@Mixin Limit limit, @Mixin Output output) {
    List<JsonNode> projects = client.api().list("/projects");
    output.list(
        latest("/brain/revisions", limit),
        new Table()
            .column("Revision", revision -> brief(revision.path("id")))
            .timeColumn("Committed", "committedAt")
            .column("Author", "author")
            .column("Projects", revision -> at(revision, projects))
            .column("Subject", "subject"),
        "No revisions.");
  }

  @Command(name = "writes", description = "List the synced writes to the push surface.")
  void writes(@Mixin Limit limit, @Mixin Output output) {
    output.list(
        latest("/brain/writes", limit),
        new Table()
            .column("Revision", write -> brief(write.path("revision")))
            .timeColumn("Synced", "syncedAt")
            .column("Change", "kind")
            .column("Path", "path"),
        "No writes.");
  }

  @Command(name = "diff", description = "Show what changed. By default, in the latest revision.")
  void diff(
      @Parameters(
              index = "0",
              arity = "0..1",
              paramLabel = "FROM",
              description = "The older revision.")
          @Nullable String from,
      @Parameters(
              index = "1",
              arity = "0..1",
              paramLabel = "TO",
              description = "Default: the head.")
          @Nullable String to,
      @Mixin Output output) {
    String query =
        (from == null ? "" : Api.route("?from=%s", from))
            + (to == null ? "" : Api.route("&to=%s", to));
    JsonNode diff = client.api().get("/brain/diff" + query);
    output.print(diff, _ -> DiffCommand.show(diff.path("patch").asString("")));
  }

  @Command(name = "pin", description = "Hold a project at a revision.")
  void pin(
      @Mixin Move move,
      @Parameters(
              index = "1",
              arity = "0..1",
              paramLabel = "REVISION",
              description = "Default: its active one.")
          @Nullable String revision) {
    choose("/projects/%s/pin", move, revision);
  }

  @Command(name = "rollback", description = "Pin a project to an earlier revision.")
  void rollback(
      @Mixin Move move,
      @Parameters(
              index = "1",
              arity = "0..1",
              paramLabel = "REVISION",
              description = "Default: the one before the last change off the push surface.")
          @Nullable String revision) {
    choose("/projects/%s/rollback", move, revision);
  }

  @Command(name = "follow", description = "Let a project follow the head again.")
  void follow(@Mixin Move move) {
    String query = move.expected == null ? "" : Api.route("?expected=%s", move.expected);
    tell(client.api().delete(Api.route("/projects/%s/pin", move.project) + query), move.output);
  }

  /** A project's revision, for a table. */
  static String revisionOf(JsonNode project) {
    return brief(project.path("revision")) + (isPinned(project) ? " (pinned)" : "");
  }

  private void choose(String route, Move move, @Nullable String revision) {
    JsonNode body =
        Json.MAPPER.createObjectNode().put("revision", revision).put("expected", move.expected);
    tell(client.api().post(Api.route(route, move.project), body), move.output);
  }

  private static void tell(JsonNode project, Output output) {
    output.say(
        project,
        project.path("name").asString()
            + (isPinned(project) ? " is pinned to " : " follows the head, which is ")
            + brief(project.path("revision"))
            + ".");
  }

  private List<JsonNode> latest(String route, Limit limit) {
    return client.api().get(route + "?limit=" + limit.count).path("items").valueStream().toList();
  }

  private static void show(JsonNode status, Output output) {
    output.print(
        status,
        screen -> {
          new Table()
              .column("Revision", "revision")
              .column("Branch", "branch")
              .column("Remote", it -> it.path("remote").asString("none"))
              .column(
                  "Push surface",
                  it ->
                      it.path("pushSurface")
                          .valueStream()
                          .map(JsonNode::asString)
                          .collect(Collectors.joining(", ")))
              .printOne(screen, status);
          if (status.has("problem")) {
            screen.line(Screen.Style.BAD, "Not in sync: " + status.path("problem").asString());
          }
          for (JsonNode file : status.path("leftOut")) {
            screen.line(
                "Not committed: %s (%s)"
                    .formatted(
                        Text.exact(file.path("path").asString()), file.path("reason").asString()));
          }
        });
  }

  private static String at(JsonNode revision, List<JsonNode> projects) {
    List<String> names =
        projects.stream()
            .filter(project -> project.path("revision").equals(revision.path("id")))
            .map(
                project -> project.path("name").asString() + (isPinned(project) ? " (pinned)" : ""))
            .toList();
    return names.size() > 3 ? names.size() + " projects" : String.join(", ", names);
  }

  private static boolean isPinned(JsonNode project) {
    return project.path("pinned").asBoolean(false);
  }

  private static String brief(JsonNode commit) {
    return "%.12s".formatted(commit.asString(""));
  }
}
