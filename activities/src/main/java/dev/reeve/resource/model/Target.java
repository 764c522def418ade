package dev.reeve.resource.model;

import dev.reeve.base.config.Config;
import dev.reeve.base.http.Credential;
import dev.reeve.base.json.Json;
import dev.reeve.record.journal.Message;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * One model at one provider, under the id that the provider knows it by.
 *
 * @param login the name of the one that the key comes from, if it is no API key
 */
record Target(
    Config.Provider provider, String model, Credential key, Window window, @Nullable String login) {
  Target with(Credential token) {
    return new Target(provider, model, token, window, login);
  }

  private URI url(String path) {
    return URI.create(provider.baseUrl().toString().replaceFirst("/$", "") + path);
  }

  /** OpenAI's own chat endpoint refuses tools for its current models. */
  Config.Api api() {
    return provider.api() == Config.Api.OPENAI_CHAT && isAt("api.openai.com")
        ? Config.Api.OPENAI_RESPONSES
        : provider.api();
  }

  /** Where a protocol's requests go. The query is empty, or has its question mark. */
  URI route(Config.Api api, String query) {
    String path =
        switch (api) {
          case ANTHROPIC -> url("").getPath().endsWith("/v1") ? "/messages" : "/v1/messages";
          case OPENAI_RESPONSES -> "/responses";
          case OPENAI_CHAT -> "/chat/completions";
        };
    return url(path + query);
  }

  Map<String, String> keyHeaders() {
    return provider.api() == Config.Api.ANTHROPIC ? key.asHeader("x-api-key") : key.asBearer();
  }

  boolean isOpenRouter() {
    return provider.name().equals("openrouter") || isAt("openrouter.ai");
  }

  boolean isAt(String domain) {
    return ("." + provider.baseUrl().getHost()).endsWith("." + domain);
  }

  /** Files an answer's state under its origin, since no other model could verify or read it. */
  @Nullable String seal(JsonNode state) {
    return state.isEmpty()
        ? null
        : Json.write(Json.MAPPER.createObjectNode().set(toString(), state));
  }

  /** The state of an answer that this model gave; a missing node for any other. */
  JsonNode stateOf(Message.Assistant answer) {
    String sealed = answer.providerState();
    return sealed == null ? MissingNode.getInstance() : WireJson.object(sealed).path(toString());
  }

  @Override
  public String toString() {
    return provider.name() + "/" + model;
  }
}
