package dev.reeve.base.config;

import static java.util.Collections.unmodifiableMap;

import dev.reeve.base.config.Config.Api;
import dev.reeve.base.config.YamlValue.Fields;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The predefined providers, and the operator's additions and changes to them. */
final class Providers {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");

  private static final List<Config.Provider> PREDEFINED =
      List.of(
          predefined("anthropic", Api.ANTHROPIC, "https://api.anthropic.com", "ANTHROPIC_API_KEY"),
          predefined("openai", Api.OPENAI_CHAT, "https://api.openai.com/v1", "OPENAI_API_KEY"),
          predefined(
              "openrouter", Api.OPENAI_CHAT, "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
          predefined("ollama", Api.OPENAI_CHAT, "http://127.0.0.1:11434/v1", null));

  private Providers() {}

  /** The predefined ones come first, then the operator's in the file's order. */
  static Map<String, Config.Provider> read(YamlValue section) {
    Map<String, Config.Provider> providers = new LinkedHashMap<>();
    PREDEFINED.forEach(provider -> providers.put(provider.name(), provider));
    section.entries().forEach((name, entry) -> providers.put(name, provider(name, entry)));
    return unmodifiableMap(providers);
  }

  private static Config.Provider provider(String name, YamlValue entry) {
    if (!NAME.matcher(name).matches()) {
      throw entry.error("a name is up to 64 letters, digits, dots, hyphens and underscores.");
    }
    Fields fields =
        entry.fields("api", "base-url", "api-key-env", "context-tokens", "max-output-tokens");
    Optional<Config.Provider> base =
        PREDEFINED.stream().filter(it -> it.name().equals(name)).findAny();
    Optional<Api> api =
        fields
            .get("api")
            .map(value -> value.choice(Api.class))
            .or(() -> base.map(Config.Provider::api));
    Optional<URI> url =
        fields.get("base-url").map(Providers::baseUrl).or(() -> base.map(Config.Provider::baseUrl));
    if (api.isEmpty() || url.isEmpty()) {
      throw entry.error(
          "a provider that is not predefined needs \"api\" and \"base-url\". "
              + Suggestion.among(name, PREDEFINED.stream().map(Config.Provider::name).toList()));
    }
    return new Config.Provider(
        name,
        api.get(),
        url.get(),
        fields
            .get("api-key-env")
            .map(Endpoints::variableName)
            .or(() -> base.map(Config.Provider::apiKeyEnv))
            .orElse(null),
        tokens(fields, "context-tokens"),
        tokens(fields, "max-output-tokens"));
  }

  private static URI baseUrl(YamlValue value) {
    URI url = Endpoints.httpUrl(value);
    if (url.getRawQuery() != null || url.getRawFragment() != null) {
      throw value.error("a base URL ends with its path, without ? or #.");
    }
    return URI.create(url.toString().replaceFirst("/$", ""));
  }

  private static @Nullable Integer tokens(Fields fields, String key) {
    return fields.get(key).map(value -> (int) value.count(Integer.MAX_VALUE)).orElse(null);
  }

  private static Config.Provider predefined(
      String name, Api api, String url, @Nullable String keyEnv) {
    return new Config.Provider(name, api, URI.create(url), keyEnv, null, null);
  }
}
