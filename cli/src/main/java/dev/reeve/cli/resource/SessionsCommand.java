package dev.reeve.cli.resource;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.rest.EventStream;
import dev.reeve.cli.screen.Cost;
import dev.reeve.cli.screen.EventView;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Table;
import dev.reeve.cli.turn.Conversation;
import dev.reeve.cli.turn.InlineApprover;
import dev.reeve.cli.turn.Keyboard;
import dev.reeve.cli.turn.ResumeCommand;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "sessions",
    subcommands = {DiffCommand.class, UndoCommand.class, ForkCommand.class, ResumeCommand.class},
    addMethodSubcommands = false,
    description = "Conversations with agents.")
public final class SessionsCommand {
  private final Client client = Client.fromEnvironment();

  @Command(name = "list", description = "List sessions, newest first.")
  void list(
      @Option(names = "--status", paramLabel = "STATUS", description = "idle, running or waiting.")
          @Nullable String status,
      @Option(
              names = "--query",
              paramLabel = "TEXT",
              description = "Only those with this in their id, role, project or messages.")
          @Nullable String query,
      @Option(names = "--all", description = "Not only the newest 100. --json implies it.")
          boolean all,
      @Mixin Output output) {
    String route =
        Api.route("/sessions?status=%s", status == null ? "" : status)
            + (query == null ? "" : Api.route("&query=%s", query));
    Table table = table().column("Cost", session -> Cost.brief(session.path("usage")));
    if (all || output.isJson()) {
      output.list(client.api().list(route), table, "No sessions.");
      return;
    }
    JsonNode page = client.api().get(route);
    output.list(page.path("items").valueStream().toList(), table, "No sessions.");
    if (page.hasNonNull("next")) {
      Screen.out().line("Add --all for the older ones.");
    }
  }

  @Command(name = "show", description = "Show a session and its last answer.")
  void show(
      @Parameters(paramLabel = "ID", description = "The session.") String id,
      @Mixin Output output) {
    output.one(
        client.api().get(Api.route("/sessions/%s", id)),
        table()
            .column("Worktree", "worktree")
            .column("Pull request", "pullRequest")
            .column("Parent", "parent")
            .column("Forked from", "forkedFrom")
            .column("Approval", "approvalId")
            .column("Waits", "waitingReason")
            .column("Cost", session -> Cost.full(session.path("usage")))
            .column("Answer", "lastText"));
  }

  @Command(
      name = "send",
      description = {
        "Send a message, and return at once.",
        "It starts a turn, or steers the running one. To wait, use `reeve run --session ID`."
      })
  void send(
      @Parameters(index = "0", paramLabel = "ID", description = "A session, old or new.") String id,
      @Parameters(index = "1", paramLabel = "TEXT", description = "The message.") String text,
      @Option(names = "--role", paramLabel = "NAME", description = "A new session's role.")
          @Nullable String role,
      @Option(names = "--project", paramLabel = "NAME", description = "A new session's project.")
          @Nullable String project,
      @Mixin Output output) {
    JsonNode acknowledgement = client.send(id, text, role, project, Client.Workstyle.PLAIN);
    String effect =
        switch (acknowledgement.path("disposition").asString("")) {
          case "active_steer" -> "steers";
          case "next_turn_buffer" -> "is queued as";
          default -> "starts";
        };
    output.say(
        acknowledgement,
        "The message " + effect + " turn " + acknowledgement.path("turn").asString("") + ".");
  }

  @Command(
      name = "attach",
      description = {
        "Show the current or last turn from its start, and answer its approvals.",
        "Ctrl-C stops the turn; closing the terminal leaves it running. Exits 0 only if the turn"
            + " completes."
      })
  int attach(
      @Parameters(paramLabel = "ID", description = "The session.") String id, @Mixin Output output)
      throws InterruptedException {
    Screen screen = output.progress();
    var approver = new InlineApprover(screen, Keyboard.standardInput(screen));
    JsonNode outcome = new Conversation(client, id, null, null, screen, approver).attach();
    output.print(outcome, _ -> {});
    return Conversation.exitCode(outcome);
  }

  @Command(name = "events", description = "Show what has happened in a session.")
  void events(
      @Parameters(paramLabel = "ID", description = "The session.") String id,
      @Option(names = "--after", paramLabel = "N", description = "Only events after this sequence.")
          long after,
      @Option(
              names = {"-f", "--follow"},
              description = "Go on until Ctrl-C. With --json, each event is a line.")
          boolean follow,
      @Mixin Output output) {
    if (follow) {
      follow(new EventStream(client.api(), id, after), output);
      return;
    }
    String journal = Api.route("/sessions/%s/journal", id);
    List<JsonNode> events = client.api().list(journal, "afterSequence", Long.toString(after));
    output.print(Output.listOf(events), screen -> events.forEach(new EventView(screen)::show));
  }

  @Command(name = "stop", description = "End the current turn, running or waiting.")
  void stop(
      @Parameters(paramLabel = "ID", description = "The session.") String id,
      @Mixin Output output) {
    output.one(client.stopTurn(id), table());
  }

  @Command(name = "children", description = "List the sessions that a session spawned.")
  void children(
      @Parameters(paramLabel = "ID", description = "The session.") String id,
      @Mixin Output output) {
    output.list(
        client.api().list(Api.route("/sessions/%s/children", id)),
        table().column("Cost", session -> Cost.brief(session.path("usage"))),
        "No children.");
  }

  @Command(
      name = "export",
      description = "Print the whole conversation as Markdown, or with --json as JSON.")
  void export(
      @Parameters(paramLabel = "ID", description = "The session.") String id,
      @Mixin Output output) {
    client
        .api()
        .print(
            Api.route("/sessions/%s/export?format=%s", id, output.isJson() ? "json" : "markdown"));
  }

  @Command(
      name = "delete",
      description = {
        "Delete a session and its children for good, with their own workspaces, snapshots and memories.",
        "A project's files and branches stay, and so does what it wrote to the brain, which is in git."
      })
  void delete(
      @Parameters(paramLabel = "ID", description = "The session.") String id,
      @Option(
              names = {"-y", "--yes"},
              description = "Do not ask first, as it does at a terminal.")
          boolean yes,
      @Mixin Output output) {
    String question = "Delete " + id + " and its children for good, with their uncommitted work?";
    if (!yes && !Keyboard.standardInput(output.progress()).confirms(question)) {
      throw Failure.invalid("not_confirmed", "Nothing was deleted.");
    }
    client.api().delete(Api.route("/sessions/%s", id));
    output.say(Json.MAPPER.createObjectNode().put("deleted", id), "Deleted " + id + ".");
  }

  @Command(name = "artifacts", description = "List a session's artifacts, or print one.")
  void artifacts(
      @Parameters(index = "0", paramLabel = "ID", description = "The session.") String id,
      @Parameters(
              index = "1",
              arity = "0..1",
              paramLabel = "ARTIFACT",
              description = "The artifact to print. A file or pipe gets its exact bytes.")
          @Nullable String artifact,
      @Option(names = "--offset", paramLabel = "BYTES", description = "Where to start printing.")
          long offset,
      @Option(names = "--length", paramLabel = "BYTES", description = "How much to print.")
          @Nullable Long length,
      @Mixin Output output) {
    if (artifact != null) {
      String slice = "?offset=" + offset + (length == null ? "" : "&length=" + length);
      client.api().print(Api.route("/artifacts/%s", artifact) + slice);
      return;
    }
    output.list(
        client.api().list(Api.route("/sessions/%s/artifacts", id)),
        new Table()
            .column("Id", "id")
            .column("Bytes", "size")
            .timeColumn("Created", "createdAt")
            .column("Name", "name"),
        "No artifacts.");
  }

  private static void follow(EventStream stream, Output output) {
    Screen out = Screen.out();
    var view = new EventView(output.progress());
    stream.read(item -> {
      switch (item) {
        case EventStream.Event(JsonNode event) when output.isJson() -> out.jsonLine(event);
        case EventStream.Event(JsonNode event) -> view.show(event);
        case EventStream.Connection(boolean up) -> view.showConnection(up);
      }
      return !out.isClosed();
    });
  }

  private static Table table() {
    return new Table()
        .column("Id", "id")
        .column("Status", "status")
        .column("Role", "role")
        .column("Project", "project")
        .column("Turn", "turn")
        .timeColumn("Updated", "updatedAt");
  }
}
