package dev.reeve.resource.memory;

import dev.langchain4j.model.embedding.onnx.allminilml6v2q.AllMiniLmL6V2QuantizedEmbeddingModel;
import dev.reeve.base.failure.Failure;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A small English model that runs in this process. */
final class LocalEmbedder implements Embedder {
  private static final List<String> SWITCHES = List.of("OPT_OUT_TRACKING", "DJL_OFFLINE");

  /** The only class that names the library, which is loaded at its first use and not before. */
  private static final class Loaded {
    private static final AllMiniLmL6V2QuantizedEmbeddingModel MODEL =
        new AllMiniLmL6V2QuantizedEmbeddingModel(Runnable::run);

    static float[] embed(String text) {
      return MODEL.embed(text).content().vector();
    }
  }

  private final Path cache;

  LocalEmbedder(Path cache) {
    this.cache = cache;
  }

  @Override
  public String model() {
    return "all-minilm-l6-v2-q";
  }

  /** One at a time, since the model takes every core and holds its thread in native code. */
  @Override
  public synchronized List<float[]> embed(List<String> texts) {
    keepOffline(System.getenv());
    System.setProperty("DJL_CACHE_DIR", cache.toString());
    try {
      return texts.stream().map(Loaded::embed).toList();
    } catch (LinkageError | RuntimeException e) {
      throw new Failure(
          Failure.Kind.UNAVAILABLE,
          "embedding_failed",
          "The built-in embedding model failed: " + (e.getCause() == null ? e : e.getCause()),
          e);
    }
  }

  /**
   * By default the tokenizer asks a cloud's metadata address who it is, reports that to its makers,
   * and may download native code. The environment outranks the properties that stop this.
   */
  static void keepOffline(Map<String, String> environment) {
    for (String variable : SWITCHES) {
      if (!Boolean.parseBoolean(environment.getOrDefault(variable, "true"))) {
        throw Failure.unavailable(
            "embedding_failed",
            "The built-in embedding model is not loaded while %s lets it use the network. Unset that variable."
                .formatted(variable));
      }
    }
    System.setProperty("OPT_OUT_TRACKING", "true");
    System.setProperty("ai.djl.offline", "true");
  }
}
