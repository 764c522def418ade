package dev.reeve.resource.model;

import static java.util.Objects.requireNonNull;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Credential;
import dev.reeve.base.http.Http;
import dev.reeve.resource.login.Subscription;
import dev.reeve.resource.login.Subscriptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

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
  private final Map<RuntimeChain.Link, Supplier<Model>> opened = new ConcurrentHashMap<>();
  private final Subscriptions subscriptions;
  private volatile @Nullable CliCaller cli;

  public Models(
      Config config, Map<String, String> environment, Http http, Subscriptions subscriptions) {
    this.subscriptions = subscriptions;
    this.config = config;
    this.environment = environment;
    this.http = http;
  }

  /**
   * Makes no request. Fails with {@code unknown_provider}, {@code missing_key} or {@code
   * invalid_key}.
   */
  public Model open(RuntimeChain.Link runtime) {
    if (subscribed(runtime)) {
      return new CliModel(
          endpoint(runtime),
          (endpoint, instructions, question) ->
              requireNonNull(cli).ask(endpoint, instructions, question));
    }
    return opened.computeIfAbsent(runtime, this::create).get();
  }

  /** The harnesses are built on the models, so theirs is the later call. */
  public void askClisThrough(CliCaller caller) {
    cli = caller;
  }

  public Subscriptions subscriptions() {
    return subscriptions;
  }

  /** Whether a login pays for the runtime, as it then does even if there is a key. */
  public boolean subscribed(RuntimeChain.Link runtime) {
    return subscriptions.find(runtime, provider(runtime)).isPresent();
  }

  /** The provider of a runtime whose harness writes its own requests. Fails as {@link #open}. */
  public ModelEndpoint endpoint(RuntimeChain.Link runtime) {
    var provider = provider(runtime);
    Subscription login = subscriptions.find(runtime, provider).orElse(null);
    Target target =
        login == null
            ? keyed(runtime)
            : target(runtime, at(login, provider), Credential.of(""), login.name());
    return new ModelEndpoint(runtime, target, id -> pricing(runtime, target, id), http, login);
  }

  /** The same with no credential, for a request that is looked at and never sent. */
  public ModelEndpoint withoutKey(RuntimeChain.Link runtime) {
    if (subscribed(runtime)) {
      return endpoint(runtime);
    }
    var target = target(runtime, provider(runtime), Credential.of(""), null);
    return new ModelEndpoint(runtime, target, id -> pricing(runtime, target, id), http, null);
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
            + " in the environment that Reeve starts in, run `reeve login claude` or `reeve login codex`, or give the role a runtime such as"
            + " native:ollama/qwen3. `reeve demo` needs no key.");
  }

  /** Whether the provider has its key, or needs none. */
  public boolean ready(Config.Provider provider) {
    return Credential.available(environment, provider.apiKeyEnv());
  }

  /** Each use has a wire of its own, which may remember its conversation. */
  private Supplier<Model> create(RuntimeChain.Link runtime) {
    var target = keyed(runtime);
    Pricing pricing = pricing(runtime, target, target.model());
    return () -> new HttpModel(runtime, target, Wire.of(target), pricing, http);
  }

  private Config.Provider provider(RuntimeChain.Link runtime) {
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
    // Codex speaks Responses alone, which the predefined providers of Chat Completions serve too.
    return runtime.harness().equals("codex") && provider.api() == Config.Api.OPENAI_CHAT
        ? new Config.Provider(
            provider.name(),
            Config.Api.OPENAI_RESPONSES,
            provider.baseUrl(),
            provider.apiKeyEnv(),
            provider.contextTokens(),
            provider.maxOutputTokens())
        : provider;
  }

  private Target keyed(RuntimeChain.Link runtime) {
    var provider = provider(runtime);
    if (!ready(provider) && subscriptions.couldPay(runtime, provider)) {
      throw Failure.invalid(
          "missing_key",
          "The runtime %s needs a login or a key: run `reeve login %s`, or set %s in the environment that Reeve starts in."
              .formatted(runtime, runtime.harness(), provider.apiKeyEnv()));
    }
    var key = Credential.read(environment, provider.apiKeyEnv(), "The provider " + provider.name());
    return target(runtime, provider, key, null);
  }

  private static Config.Provider at(Subscription login, Config.Provider provider) {
    return new Config.Provider(
        provider.name(),
        provider.api() == Config.Api.ANTHROPIC ? Config.Api.ANTHROPIC : Config.Api.OPENAI_RESPONSES,
        login.baseUrl(),
        null,
        provider.contextTokens(),
        provider.maxOutputTokens());
  }

  private Target target(
      RuntimeChain.Link runtime, Config.Provider provider, Credential key, @Nullable String login) {
    String id =
        provider.api() == Config.Api.ANTHROPIC
            ? ANTHROPIC_ALIASES.getOrDefault(runtime.model(), runtime.model())
            : runtime.model();
    return new Target(provider, id, key, Window.of(provider, catalog.find(id)), login);
  }

  /** A vendor's CLI may ask another model of the provider than the runtime's. */
  private Pricing pricing(RuntimeChain.Link runtime, Target target, String id) {
    String provider = runtime.provider() + "/";
    String named = id.equals(target.model()) ? runtime.model() : id;
    var own = config.prices().getOrDefault(provider + named, config.prices().get(provider + id));
    return new Pricing(own, catalog.find(id));
  }
}
