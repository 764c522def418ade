package dev.reeve.cli.resource;

import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Text;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "undo", description = "Put a session's workspace back to before a turn.")
final class UndoCommand implements Runnable {
  @Parameters(paramLabel = "ID", description = "The session.")
  private String id;

  @Option(
      names = "--turn",
      paramLabel = "N",
      description = "Undo this turn and all after it. Default: the last that wrote.")
  private @Nullable Integer turn;

  @Option(names = "--force", description = "Also replace files that have been changed since.")
  private boolean force;

  @Option(names = "--revert", description = "Take back the last undo.")
  private boolean revert;

  @Mixin private Output output;

  @Override
  public void run() {
    ObjectNode request =
        Json.MAPPER.createObjectNode().put("turn", turn).put("force", force).put("revert", revert);
    JsonNode undone =
        Client.fromEnvironment()
            .api()
            .withoutTimeLimit()
            .post(Api.route("/sessions/%s/undo", id), request);
    output.print(undone, screen -> show(undone, screen));
  }

  private void show(JsonNode undone, Screen screen) {
    int first = undone.path("turn").asInt(0);
    int paths = undone.path("paths").asInt(0);
    for (JsonNode file : undone.path("changedFiles")) {
      String path = Text.brief(file.path("path").asString(""), Integer.MAX_VALUE);
      screen.line("  %-8s  %s".formatted(file.path("kind").asString(""), path));
    }
    if (undone.path("gitChanged").asBoolean(false)) {
      screen.line("git's state (branches, index or stash) was put back too.");
    }
    for (JsonNode path : undone.path("overwritten")) {
      screen.line(
          Screen.Style.ATTENTION, "Replaced a later change: " + Text.brief(path.asString(""), 200));
    }
    if (revert) {
      screen.line(paths == 0 ? "The last undo is reverted already." : "The undo is reverted.");
    } else if (paths == 0) {
      screen.line(
          "Nothing is left to undo from turn %d on. --turn N goes further back.".formatted(first));
    } else {
      screen.line(
          "The workspace is back to before turn %d (%s). To revert: reeve sessions undo %s --revert"
              .formatted(first, Text.count(paths, "path"), id));
    }
  }
}
