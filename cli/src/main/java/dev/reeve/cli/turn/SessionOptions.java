package dev.reeve.cli.turn;

import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Screen.Style;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** Which session a command talks to, and where it works. */
final class SessionOptions {
  @Option(
      names = "--dir",
      paramLabel = "PATH",
      description = "The project's directory. Default: the session's, or else the current one.")
  private @Nullable Path directory;

  @Option(
      names = "--role",
      paramLabel = "NAME",
      description = "The role of a new session. Default: default.")
  private @Nullable String role;

  @Option(
      names = "--runtime",
      paramLabel = "RUNTIME",
      description =
          "In place of the role's, from now on: harness:provider/model, or a harness alone.")
  private @Nullable String runtime;

  @Option(
      names = "--session",
      paramLabel = "ID",
      description = "The session to continue or create. Default: a new one.")
  private @Nullable String session;

  Conversation open(Screen screen, Keyboard keyboard) {
    Client client = Client.fromEnvironment();
    boolean keepsItsProject =
        directory == null && session != null && client.session(session).isPresent();
    String project = null;
    String where = "";
    if (!keepsItsProject) {
      var registered = client.addProject(directory == null ? Path.of("") : directory, null);
      project = registered.path("name").asString("");
      where = " in " + registered.path("path").asString("");
    }
    String id = session == null ? newId() : session;
    screen.line(Style.FAINT, "Session " + id + where);
    return new Conversation(
        client, id, role, project, screen, new InlineApprover(screen, keyboard));
  }

  Client.Workstyle style(boolean worktree, boolean pullRequest, @Nullable JsonNode outputSchema) {
    return new Client.Workstyle(worktree, pullRequest, runtime, outputSchema);
  }

  private static String newId() {
    return LocalDate.now(ZoneId.systemDefault())
        + "-"
        + UUID.randomUUID().toString().substring(0, 8);
  }
}
