package dev.reeve.agent.relay;

import dev.reeve.base.config.Config;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.resource.model.ModelEndpoint;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * What may leave a jail for the provider. Any process there can reach the relay, and a provider
 * that searches, fetches or calls a server for it would be a way round the gate and the allowlist.
 */
final class Screening {
  /** A request that may go, and its body parsed. */
  record Passed(ModelEndpoint.Request request, JsonNode document) {}

  /** What the CLIs say of themselves. None of it names an account, or frames the body. */
  private static final Pattern PASSED_HEADER =
      Pattern.compile(
          "accept|user-agent|originator|version|openai-beta|x-app|(session|thread)[-_]id"
              + "|anthropic-(version|beta|dangerous-direct-browser-access)"
              + "|x-(stainless|claude|codex|openai|client-request|session)-[\\w-]+");

  /** The kinds of tool that run in the CLI, or only look among the others. */
  private static final Pattern LOCAL_TOOL =
      Pattern.compile("|custom|function|namespace|tool_search(_tool_\\w+)?");

  private static final List<String> REMOTE_FEATURES =
      List.of(
          "mcp_servers",
          "container",
          "web_search_options",
          "plugins",
          "prompt",
          "conversation",
          "previous_response_id");

  /** Their content is the model's or a tool's own, and means nothing to the provider. */
  private static final Set<String> OPAQUE =
      Set.of("input_schema", "parameters", "schema", "arguments");

  private static final Set<String> ADDRESSES = Set.of("url", "image_url", "file_url", "file_data");

  private Screening() {}

  /**
   * Takes a request apart.
   *
   * @throws Failure {@code not_relayed}
   */
  static Passed pass(Config.Api api, String query, Map<String, String> sent, String body) {
    JsonNode document = parse(body);
    String model = document.path("model").asString("");
    for (String feature : REMOTE_FEATURES) {
      if (document.hasNonNull(feature)) {
        throw refusal("asks for " + feature);
      }
    }
    if (document.path("background").asBoolean(false) || model.endsWith(":online")) {
      throw refusal("asks the provider to work on its own");
    }
    inspect(document);
    Map<String, String> headers = new HashMap<>();
    sent.forEach((name, value) -> headers.put(name.toLowerCase(Locale.ROOT), value));
    headers.keySet().removeIf(name -> !PASSED_HEADER.matcher(name).matches());
    return new Passed(new ModelEndpoint.Request(api, query, headers, body, model), document);
  }

  private static JsonNode parse(String body) {
    try {
      JsonNode document = Json.MAPPER.readTree(body);
      if (document.isObject()) {
        return document;
      }
    } catch (JacksonException _) {
      // Refused below.
    }
    throw refusal("is not a JSON object");
  }

  private static void inspect(JsonNode node) {
    if (node.isArray()) {
      node.forEach(Screening::inspect);
      return;
    }
    boolean isCall = node.path("type").asString("").equals("tool_use");
    for (var property : node.properties()) {
      String name = property.getKey();
      JsonNode value = property.getValue();
      if (OPAQUE.contains(name) || (isCall && name.equals("input"))) {
        continue;
      }
      if (name.equals("tools")) {
        value.forEach(Screening::requireLocal);
      }
      if (ADDRESSES.contains(name)
          && value.isString()
          && !value.stringValue().startsWith("data:")) {
        throw refusal("asks the provider to fetch an address");
      }
      inspect(value);
    }
  }

  private static void requireLocal(JsonNode tool) {
    String type = tool.path("type").asString("");
    if (!LOCAL_TOOL.matcher(type).matches()) {
      throw refusal("offers the provider's own tool " + type);
    }
  }

  private static Failure refusal(String fault) {
    return Failure.invalid("not_relayed", "Reeve does not relay a request that " + fault + ".");
  }
}
