package dev.reeve.base.config;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The provider's model that {@code memory.embeddings} names. */
public record EmbeddingSettings(Config.Provider provider, String model) {
  /** Null for the built-in model. */
  static @Nullable EmbeddingSettings read(
      YamlValue section, Map<String, Config.Provider> providers) {
    return section
        .fields("embeddings")
        .get("embeddings")
        .map(value -> named(value, providers))
        .orElse(null);
  }

  private static EmbeddingSettings named(YamlValue value, Map<String, Config.Provider> providers) {
    String[] parts = value.text().split("/", 2);
    if (parts.length < 2 || parts[1].isBlank()) {
      throw value.error(
          "name the model as provider/model, such as openai/text-embedding-3-small. Leave it out"
              + " for the built-in one.");
    }
    Config.Provider provider = providers.get(parts[0]);
    if (provider == null) {
      throw value.error("unknown provider. " + Suggestion.among(parts[0], providers.keySet()));
    }
    if (provider.api() == Config.Api.ANTHROPIC) {
      throw value.error("the anthropic API has no embeddings. Name another provider.");
    }
    return new EmbeddingSettings(provider, parts[1]);
  }
}
