package dev.reeve.agent.memory;

import dev.reeve.agent.context.Knowledge;
import dev.reeve.agent.tool.BuiltIn;
import dev.reeve.agent.tool.Tool;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.base.json.Json;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Reads knowledge by name, for a program. A model has the paths, and needs no tool for it. */
public final class ReadKnowledgeTool extends BuiltIn {
  private final Tool readFile;

  public ReadKnowledgeTool(Tool readFile) {
    super(
        "read_knowledge",
        "Read a note of the knowledge, or without a name its catalog.",
        """
        {"type": "object", "additionalProperties": false, "properties": {
          "name": {"type": "string"}}}\
        """);
    this.readFile = readFile;
  }

  @Override
  public boolean isOffered(ToolContext context) {
    return false;
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) throws InterruptedException {
    RecallTool.requireUnfenced(context);
    if (!arguments.has("name")) {
      return invocation(
          new Action.FileRead(
              readFile.spec().name(), context.workplace().workspace(), Path.of(Knowledge.IN_JAIL)),
          _ -> ActionResult.ok(catalog(context)));
    }
    String name = Knowledge.name(arguments.path("name").asString());
    String own = Knowledge.prefixOf(context.workplace().projectName()) + name;
    boolean isOwn = new Knowledge(context.role().brain()).entry(own).isPresent();
    return readFile.describe(
        Json.MAPPER.createObjectNode().put("path", Knowledge.pathOf(isOwn ? own : name)), context);
  }

  private static String catalog(ToolContext context) {
    List<String> lines =
        Briefing.catalogLines(
            Knowledge.catalog(context.role(), context.workplace(), context.confines()));
    return lines.isEmpty() ? "There is no knowledge yet." : String.join("\n", lines);
  }
}
