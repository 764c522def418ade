package dev.reeve.cli.turn;

import dev.reeve.base.failure.Failure;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Screen;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "resume", description = "Go on with an old session, as in `reeve chat`.")
public final class ResumeCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "ID",
      description = "Default: the one last active for the current directory.")
  private @Nullable String id;

  @Override
  public Integer call() throws InterruptedException {
    Client client = Client.fromEnvironment();
    JsonNode session =
        id == null ? latest(client) : client.api().get(Api.route("/sessions/%s", id));
    String name = session.path("id").asString("");
    Screen screen = Screen.out();
    Keyboard keyboard = Keyboard.standardInput(screen);
    var conversation =
        new Conversation(client, name, null, null, screen, new InlineApprover(screen, keyboard));
    screen.line(
        Screen.Style.FAINT, "Session " + name + ", at turn " + session.path("turn").asString(""));
    if (!session.path("status").asString("").equals("idle")) {
      var _ = conversation.attach();
    } else if (session.has("lastText")) {
      screen.line(session.path("lastText").asString(""));
    }
    return ChatCommand.converse(conversation, Client.Workstyle.PLAIN, screen, keyboard);
  }

  private static JsonNode latest(Client client) {
    String here = Path.of("").toAbsolutePath().toString();
    List<String> projects =
        client.api().list("/projects").stream()
            .filter(project -> project.path("path").asString("").equals(here))
            .map(project -> project.path("name").asString(""))
            .toList();
    return client.api().list("/sessions").stream()
        .filter(session ->
            projects.contains(session.path("project").asString("")) && !session.has("parent"))
        .max(Comparator.comparing(session -> Instant.parse(session.path("updatedAt").asString(""))))
        .orElseThrow(() ->
            Failure.notFound(
                "session_not_found",
                "No session has worked in " + here + ". Name one from `reeve sessions list`."));
  }
}
