package dev.reeve.resource.model;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Credential;
import dev.reeve.base.http.Http;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** The models of the configured providers. */
public final class Models {
  private static final String SONNET = "claude-sonnet-5-6";

  private static final Map<String, String> ANTHROPIC_ALIASES =
      Map.of(
          "sonnet", SONNET,
          "opus", "claude-opus-5-6",
          "haiku", "claude-haiku-5-5",
          "fable", "claude-fable-5-2");

  private static final List<RuntimeChain.Link> DEFAULTS =
      List.of(
          new RuntimeChain.Link("native", "anthropic", SONNET),
          new RuntimeChain.Link("native", "openai", "gpt-6.2-sol"),
          new RuntimeChain.Link("native", "openrouter", "anthropic/claude-sonnet-5.6"));

  private final Config config;
  private final Map<String, String> environment;
  private final Http http;
  private final Catalog catalog = new Catalog();
  private final Map<RuntimeChain.Link, Model> opened = new ConcurrentHashMap<>();

  public Models(Config config, Map<String, String> environment, Http http) {
    this.config = config;
    this.environment = environment;
    this.http = http;
  }

  /**
   * Makes no request. Fails with {@code unknown_provider}, {@code missing_key} or {@code
   * invalid_key}.
   */
  public Model open(RuntimeChain.Link runtime) {
    return opened.computeIfAbsent(runtime, this::create);
  }

  /** The provider of a runtime whose harness writes its own requests. Fails as {@link #open}. */
  public ModelEndpoint endpoint(RuntimeChain.Link runtime) {
    var target = target(runtime);
    return new ModelEndpoint(runtime, target, id -> pricing(runtime, target, id), http);
  }

  /** The runtime of a role that names none. */
  public RuntimeChain defaultRuntime() {
    var variables = new ArrayList<String>();
    for (var runtime : DEFAULTS) {
      var provider = config.providers().get(runtime.provider());
      if (provider != null) {
        if (ready(provider)) {
          return new RuntimeChain(List.of(runtime));
        }
        variables.add(String.valueOf(provider.apiKeyEnv()));
      }
    }
    throw Failure.invalid(
        "no_provider",
        "No model provider has a key. Set one of "
            + String.join(", ", variables)
            + " in the environment that Reeve starts in, or give the role a runtime such as"
            + " native:ollama/qwen3. `reeve demo` needs no key.");
  }

  /** Whether the provider has its key, or needs none. */
  public boolean ready(Config.Provider provider) {
    return Credential.available(environment, provider.apiKeyEnv());
  }

  private Model create(RuntimeChain.Link runtime) {
    var target = target(runtime);
    return new HttpModel(
        runtime, target, Wire.of(target), pricing(runtime, target, target.model()), http);
  }

  private Target target(RuntimeChain.Link runtime) {
    var provider = config.providers().get(runtime.provider());
    if (provider == null) {
      throw Failure.invalid(
          "unknown_provider",
          "The runtime %s names the provider '%s'. Add it under providers in reeve.yaml, or use one of: %s."
              .formatted(
                  runtime,
                  runtime.provider(),
                  String.join(", ", new TreeSet<>(config.providers().keySet()))));
    }
    var key = Credential.read(environment, provider.apiKeyEnv(), "The provider " + provider.name());
    String id =
        provider.api() == Config.Api.ANTHROPIC
            ? ANTHROPIC_ALIASES.getOrDefault(runtime.model(), runtime.model())
            : runtime.model();
    return new Target(provider, id, key, Window.of(provider, catalog.find(id)));
  }

  /** A vendor's CLI may ask another model of the provider than the runtime's. */
  private Pricing pricing(RuntimeChain.Link runtime, Target target, String id) {
    String provider = runtime.provider() + "/";
    String named = id.equals(target.model()) ? runtime.model() : id;
    var own = config.prices().getOrDefault(provider + named, config.prices().get(provider + id));
    return new Pricing(own, catalog.find(id));
  }
}
