package dev.reeve.cli.resource;

import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Table;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "knowledge",
    addMethodSubcommands = false,
    description = "The brain's notes, and where they came from.")
public final class KnowledgeCommand {
  private final Client client = Client.fromEnvironment();

  @Command(name = "list", description = "List the notes.")
  void list(@Mixin ProjectOption project, @Mixin Output output) {
    output.list(
        client.api().list(project.narrowing("/knowledge")),
        new Table().column("Name", "name").column("Description", "description"),
        "No notes. They are Markdown files in brain/knowledge.");
  }

  @Command(name = "show", description = "Show a note, and the turns that wrote it.")
  void show(
      @Parameters(paramLabel = "NAME", description = "The note.") String name,
      @Mixin Output output) {
    JsonNode note = client.api().get(Api.route("/knowledge/note?name=%s", name));
    output.print(note, screen -> print(screen, note));
  }

  private static void print(Screen screen, JsonNode note) {
    screen.line(note.path("content").asString().stripTrailing());
    screen.line(note.path("truncated").asBoolean() ? "[Cut after 1 MiB.]\n" : "");
    List<JsonNode> origins = note.path("origins").valueStream().toList();
    if (origins.isEmpty()) {
      screen.line("No session of this Reeve is known to have written it.");
      return;
    }
    new Table()
        .column(
            "Version",
            origin -> origin.path("digest").equals(note.path("digest")) ? "this" : "other")
        .column("Session", "session")
        .column("Turn", "turn")
        .column("Project", "project")
        .column("Way", "way")
        .timeColumn("Written", "at")
        .printList(screen, origins);
  }
}
