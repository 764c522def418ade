package dev.reeve.agent.codex;

import static java.util.stream.Collectors.joining;

import dev.reeve.agent.vendor.Link;
import dev.reeve.agent.vendor.Setup;
import dev.reeve.base.json.Json;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Codex's own description of a model, changed so that it calls each tool directly. By default most
 * models write a script that calls the tools, and a script cannot be parked halfway.
 */
final class ModelCard {

  private final ObjectNode card;
  private final Setup setup;

  /**
   * @param bundled what {@code codex debug models --bundled} prints
   */
  ModelCard(JsonNode bundled, Setup setup) {
    this.setup = setup;
    JsonNode models = bundled.path("models");
    String id = setup.model().id();
    Optional<JsonNode> own =
        models.valueStream().filter(model -> model.path("slug").asString("").equals(id)).findAny();
    JsonNode nearest =
        own.or(() -> models.valueStream().filter(model -> !model.hasNonNull("tool_mode")).findAny())
            .orElse(models.path(0));
    if (!(nearest instanceof ObjectNode found)) {
      throw Link.unconfirmed("codex", "it lists no models");
    }
    card = found.deepCopy();
    if (own.isEmpty()) {
      card.put("slug", id).put("supports_search_tool", false).put("support_verbosity", false);
      card.putNull("default_reasoning_level").putArray("supported_reasoning_levels");
    }
    card.put("tool_mode", "direct").put("use_responses_lite", false);
    card.put("context_window", setup.model().contextTokens());
    card.put("max_context_window", setup.model().contextTokens());
    card.putNull("upgrade").putNull("multi_agent_version").putArray("experimental_supported_tools");
    if (!setup.tools().contains("write_file") && !setup.tools().contains("edit_file")) {
      card.putNull("apply_patch_tool_type");
    }
  }

  String catalog() {
    ObjectNode catalog = Json.MAPPER.createObjectNode();
    catalog.putArray("models").add(card);
    return catalog.toString();
  }

  /**
   * The role's prompt goes with Codex's own, since only that can be replaced in a resumed
   * conversation. Without tools, Codex's own is of no use.
   */
  String instructions() {
    if (setup.tools().isEmpty() && setup.servers().isEmpty()) {
      return setup.prompt();
    }
    String own =
        card.path("base_instructions")
            .asString("")
            .lines()
            .filter(line -> !line.contains("functions.exec"))
            .collect(joining("\n"));
    return String.join(
        "\n\n",
        own,
        "A command runs to its end, for at most %d ms. Set timeout_ms only to end it sooner."
            .formatted(setup.commandTimeout().toMillis()),
        setup.prompt());
  }
}
