package dev.reeve.agent.memory;

import dev.reeve.agent.context.Skills;
import dev.reeve.agent.tool.BuiltIn;
import dev.reeve.agent.tool.Tool;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import tools.jackson.databind.JsonNode;

/** Reads a listed skill by name, for a program. A model has the paths, and needs no tool for it. */
public final class ReadSkillTool extends BuiltIn {
  private final Tool readFile;

  public ReadSkillTool(Tool readFile) {
    super(
        "read_skill",
        "Read a skill's SKILL.md, or another file of its folder.",
        """
        {"type": "object", "additionalProperties": false, "required": ["name"], "properties": {
          "name": {"type": "string"}, "file": {"type": "string"}}}\
        """);
    this.readFile = readFile;
  }

  @Override
  public boolean isOffered(ToolContext context) {
    return false;
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) throws InterruptedException {
    String name = text(arguments, "name", 256);
    String path =
        Skills.listed(context.role(), context.workplace()).stream()
            .filter(skill ->
                skill.name().equals(name) || skill.path().endsWith("/" + name + "/SKILL.md"))
            .findFirst()
            .orElseThrow(() ->
                Failure.notFound(
                    "skill_not_found", "no skill " + name + " is installed for this session."))
            .path();
    String file = arguments.path("file").asString("SKILL.md");
    return readFile.describe(
        Json.MAPPER
            .createObjectNode()
            .put("path", path.substring(0, path.lastIndexOf('/') + 1) + file),
        context);
  }
}
