package dev.reeve.cli.resource;

import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "fork",
    description = "Start a new session from the end of a turn, on a copy of the files.")
final class ForkCommand implements Runnable {
  @Parameters(paramLabel = "ID", description = "The session to fork.")
  private String id;

  @Option(names = "--turn", paramLabel = "N", description = "Default: the last that ended.")
  private @Nullable Integer turn;

  @Option(names = "--runtime", paramLabel = "RUNTIME", description = "Default: the session's.")
  private @Nullable String runtime;

  @Option(names = "--as", paramLabel = "ID", description = "The fork's id. Default: a new one.")
  private @Nullable String name;

  @Mixin private Output output;

  @Override
  public void run() {
    ObjectNode request =
        Json.MAPPER.createObjectNode().put("turn", turn).put("runtime", runtime).put("id", name);
    JsonNode forked =
        Client.fromEnvironment()
            .api()
            .withoutTimeLimit()
            .post(Api.route("/sessions/%s/fork", id), request);
    output.print(
        forked,
        screen -> {
          String fork = forked.at("/session/id").asString("");
          screen.line(
              "Forked %s after turn %s as %s."
                  .formatted(id, forked.at("/session/turn").asString(""), fork));
          if (!forked.path("exactFiles").asBoolean(true)) {
            screen.line(
                Screen.Style.ATTENTION,
                "That turn's snapshot is gone, so the fork has later files.");
          }
          screen.line("To go on: reeve sessions resume " + fork);
        });
  }
}
