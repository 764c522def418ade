package dev.reeve.agent.runner;

import dev.reeve.agent.context.Handoff;
import dev.reeve.agent.context.Instructions;
import dev.reeve.agent.context.Knowledge;
import dev.reeve.agent.context.Skills;
import dev.reeve.agent.harness.Turn;
import dev.reeve.base.schema.JsonSchema;
import dev.reeve.record.journal.History;
import dev.reeve.resource.model.ToolSpec;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What a runner is told of its turn before anything else. */
final class Bootstrap {
  static final String KIND = "context.bootstrap";
  static final JsonSchema FIELDS = Schemas.fields("[]", "\"handoff\": {\"type\": \"boolean\"}");

  private Bootstrap() {}

  static ObjectNode of(Turn turn, String system, List<ToolSpec> offered, boolean withHandoff) {
    History history = turn.journal().history();
    ObjectNode reply =
        Envelopes.of("context.bootstrapped")
            .put("system", system)
            .put("prompt", turn.role().prompt().strip())
            .put("workspace", turn.workplace().workspace().toString())
            .put("artifacts", turn.workplace().artifacts().toString());
    // What is left out has had its notice with the system prompt.
    reply
        .putPOJO("instructions", Instructions.of(turn.workplace(), _ -> {}))
        .putPOJO("skills", Skills.listed(turn.role(), turn.workplace()))
        .putPOJO(
            "knowledge", Knowledge.catalog(turn.role(), turn.workplace(), turn.tools().confines()));
    ArrayNode tools = reply.putArray("tools");
    for (ToolSpec tool : offered) {
      tools
          .addObject()
          .put("name", tool.name())
          .put("description", tool.description())
          .set("schema", tool.schema());
    }
    return withHandoff ? reply.put("handoff", Handoff.of(history)) : reply;
  }
}
