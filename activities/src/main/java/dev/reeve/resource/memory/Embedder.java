package dev.reeve.resource.memory;

import dev.reeve.base.config.EmbeddingSettings;
import dev.reeve.base.http.Http;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns texts into vectors. Those of two models cannot be compared. */
public interface Embedder {
  /** Is stored beside each vector. */
  String model();

  /**
   * One vector for each text, in order.
   *
   * @throws dev.reeve.base.failure.Failure naming the cause
   */
  List<float[]> embed(List<String> texts) throws InterruptedException;

  /** Loads and contacts nothing. */
  static Embedder of(
      @Nullable EmbeddingSettings settings,
      Map<String, String> environment,
      Http http,
      Path cache) {
    return settings == null
        ? new LocalEmbedder(cache)
        : new ProviderEmbedder(settings, environment, http);
  }
}
