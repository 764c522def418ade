package dev.reeve.agent.memory;

import dev.reeve.agent.context.Knowledge;
import dev.reeve.agent.tool.BuiltIn;
import dev.reeve.agent.tool.Tool;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.base.json.Json;
import dev.reeve.record.action.ActionResult;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.brain.Rung;
import dev.reeve.resource.memory.KnowledgeOrigins;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Writes a note as {@code write_file} would, so that the same rules and the same rung apply. */
public final class WriteKnowledgeTool extends BuiltIn {
  private final Tool writeFile;
  private final KnowledgeOrigins origins;
  private final Brain running;

  public WriteKnowledgeTool(Tool writeFile, KnowledgeOrigins origins, Brain running) {
    super(
        "write_knowledge",
        "Create or replace a Markdown note that later sessions of this project will find.",
        """
        {"type": "object", "additionalProperties": false, "required": ["name", "content"],
         "properties": {
          "name": {"type": "string", "description": "Such as deploy-steps."},
          "description": {"type": "string", "maxLength": 200, "description": "When to read it."},
          "content": {"type": "string"}}}\
        """);
    this.writeFile = writeFile;
    this.origins = origins;
    this.running = running;
  }

  @Override
  public boolean isOffered(ToolContext context) {
    return keepsNotes(context, running);
  }

  /** Whether a note that this turn writes can outlast it. */
  static boolean keepsNotes(ToolContext context, Brain running) {
    String folder =
        Knowledge.DIRECTORY + "/" + Knowledge.prefixOf(context.workplace().projectName());
    return Knowledge.isOpenTo(context.confines())
        && context.role().rung() != Rung.ISOLATED
        && running.isWritable(context.role(), folder);
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) throws InterruptedException {
    RecallTool.requireUnfenced(context);
    String project = context.workplace().projectName();
    String prefix = Knowledge.prefixOf(project);
    String given = Knowledge.name(arguments.path("name").asString());
    String name = Knowledge.name(given.startsWith(prefix) ? given : prefix + given);
    Invocation write =
        writeFile.describe(
            Json.MAPPER
                .createObjectNode()
                .put("path", Knowledge.pathOf(name))
                .put("content", content(arguments)),
            context);
    return new Invocation(
        write.action(),
        permit -> {
          ActionResult result = write.execute(permit);
          if (result.status() == ActionResult.Status.OK && keepsNotes(context, running)) {
            new Knowledge(context.role().brain())
                .read(name)
                .ifPresent(text ->
                    origins.record(
                        Map.of(name, text.digest()),
                        permit.call().caller().journal(),
                        project,
                        KnowledgeOrigins.Way.TOOL));
          }
          return result;
        });
  }

  private static String content(JsonNode arguments) {
    String content = text(arguments, "content", Knowledge.LONGEST - 1_024);
    String description =
        arguments.path("description").asString("").replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
    return description.isEmpty()
        ? content
        : "---\ndescription: >-\n  " + description + "\n---\n" + content;
  }
}
