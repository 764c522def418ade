package dev.reeve.resource.model;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.http.Credential;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.ScriptedServer;
import dev.reeve.base.json.Json;
import dev.reeve.record.journal.Message;
import dev.reeve.resource.login.Subscriptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Models whose provider is a scripted server. JSON is written here with single quotes. */
final class ScriptedProvider implements AutoCloseable {
  static final String KEY = "sk-scripted-0123456789";
  static final ToolSpec SHELL = new ToolSpec("shell", "Runs it.", json("{'type':'object'}"));
  static final Subscriptions NO_LOGINS = new Subscriptions(Path.of("/nonexistent"), Map.of());
  static final Message HELLO = new Message.User("hello");

  final ScriptedServer server = new ScriptedServer();
  final List<String> deltas = new ArrayList<>();
  final Map<String, Config.Price> prices = new HashMap<>();
  private final Map<String, String> environment = Map.of("THE_KEY", KEY + "\n");
  private final Http http = new Http(Map.of());

  static String quoted(String text) {
    return text.replace('\'', '"');
  }

  static JsonNode json(String text) {
    return Json.MAPPER.readTree(quoted(text));
  }

  Model chat(String model) {
    return open("local", Config.Api.OPENAI_CHAT, "/v1", model);
  }

  Model anthropic(String model) {
    return open("anthropic", Config.Api.ANTHROPIC, "", model);
  }

  /** Built by hand, since {@link Models} picks this protocol by the provider's real address. */
  Model responses(String model) {
    var provider = provider("openai", Config.Api.OPENAI_CHAT, "/v1");
    var known = new Catalog().find(model);
    var key = Credential.read(environment, "THE_KEY", "It");
    var target = new Target(provider, model, key, Window.of(provider, known), null);
    var runtime = new RuntimeChain.Link("native", "openai", model);
    return new HttpModel(
        runtime, target, new ResponsesWire(target), new Pricing(null, known), http);
  }

  Model open(String name, Config.Api api, String path, String model) {
    var config =
        new Config(
            Map.of(name, provider(name, api, path)),
            prices,
            null,
            Map.of(),
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null);
    return new Models(config, environment, http, NO_LOGINS)
        .open(new RuntimeChain.Link("native", name, model));
  }

  void streams(String... events) {
    var data = List.of(events).stream().map(ScriptedProvider::quoted).toArray(String[]::new);
    server.script = request -> request.stream(data);
  }

  ModelAnswer ask(Model model, Message... messages) throws Exception {
    return model.call(
        new ModelRequest("Be brief.", List.of(messages), List.of(SHELL)), deltas::add);
  }

  ModelFailure failure(Model model) {
    return catchThrowableOfType(ModelFailure.class, () -> ask(model, HELLO));
  }

  ScriptedServer.Request sent() {
    return server.requests.getLast();
  }

  @Override
  public void close() throws IOException {
    http.close();
    server.close();
  }

  private Config.Provider provider(String name, Config.Api api, String path) {
    return new Config.Provider(name, api, server.url(path), "THE_KEY", null, null);
  }
}
