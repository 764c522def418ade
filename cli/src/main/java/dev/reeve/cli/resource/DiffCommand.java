package dev.reeve.cli.resource;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Table;
import dev.reeve.cli.screen.Text;
import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "diff",
    description = {"Show what a session changed.", "A file or pipe gets a patch for `git apply`."})
final class DiffCommand implements Runnable {
  @Parameters(paramLabel = "ID", description = "The session.")
  private String id;

  @Option(names = "--turn", paramLabel = "N", description = "Only this turn.")
  private @Nullable Integer turn;

  @Option(names = "--stat", description = "List the files, with their counts of lines.")
  private boolean stat;

  @Mixin private Output output;

  @Override
  public void run() {
    Api api = Client.fromEnvironment().api();
    String session = Api.route("/sessions/%s", id);
    String query = turn == null ? "?" : "?turn=" + turn + "&";
    if (stat || output.isJson()) {
      output.list(
          api.get(session + "/changes" + (turn == null ? "" : "?turn=" + turn))
              .path("items")
              .valueStream()
              .toList(),
          new Table()
              .column("Change", "kind")
              .column("Lines", DiffCommand::lines)
              .column("Path", "path"),
          "No changes.");
    } else if (Screen.isTerminal(1)) {
      var patch = new ByteArrayOutputStream();
      api.download(session + "/diff" + query + "binaries=false", patch);
      show(patch.toString(UTF_8));
    } else {
      api.download(session + "/diff" + query + "binaries=true", System.out);
      System.out.flush();
    }
  }

  private static String lines(JsonNode file) {
    return file.path("binary").asBoolean(false)
        ? "binary"
        : "+" + file.path("added").asInt(0) + " -" + file.path("removed").asInt(0);
  }

  /** A reviewer must see every character, so the hidden ones are spelt out. */
  static void show(String patch) {
    Screen screen = Screen.out();
    if (patch.isEmpty()) {
      screen.line("No changes.");
    }
    Text.exact(patch).lines().forEach(line -> screen.line(style(line), line));
  }

  private static Screen.Style style(String line) {
    return switch (line.isEmpty() ? ' ' : line.charAt(0)) {
      case '+' -> Screen.Style.GOOD;
      case '-' -> Screen.Style.BAD;
      case ' ' -> Screen.Style.NORMAL;
      case 'd' -> Screen.Style.STRONG;
      default -> Screen.Style.FAINT;
    };
  }
}
