package dev.reeve.resource.memory;

import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import com.google.common.io.Resources;
import dev.langchain4j.model.embedding.onnx.AbstractInProcessEmbeddingModel;
import dev.langchain4j.model.embedding.onnx.OnnxBertBiEncoder;
import dev.langchain4j.model.embedding.onnx.PoolingMode;
import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A small English model that runs in this process. */
final class LocalEmbedder implements Embedder {
  private static final String NAME = "all-minilm-l6-v2-q";
  private static final List<String> SWITCHES = List.of("OPT_OUT_TRACKING", "DJL_OFFLINE");

  /** The only class that names the library, which is loaded at its first use and not before. */
  private static final class Loaded extends AbstractInProcessEmbeddingModel {
    private static final Loaded MODEL = new Loaded();

    private final OnnxBertBiEncoder encoder;

    private Loaded() {
      super(Runnable::run);
      OrtEnvironment runtime = OrtEnvironment.getEnvironment();
      try (var options = new OrtSession.SessionOptions();
          InputStream tokenizer = file("-tokenizer.json").openStream()) {
        // The runtime's threads would otherwise spin for 30 ms after each text, beside its turn.
        options.addConfigEntry("session.force_spinning_stop", "1");
        byte[] weights = Resources.toByteArray(file(".onnx"));
        OrtSession session = runtime.createSession(weights, options);
        encoder = new OnnxBertBiEncoder(runtime, session, tokenizer, PoolingMode.MEAN);
      } catch (IOException | OrtException e) {
        throw new IllegalStateException(e);
      }
    }

    private static URL file(String ending) {
      return Resources.getResource(Loaded.class, "/" + NAME + ending);
    }

    @Override
    protected OnnxBertBiEncoder model() {
      return encoder;
    }

    static float[] vectorOf(String text) {
      return MODEL.embed(text).content().vector();
    }
  }

  private final Path cache;

  LocalEmbedder(Path cache) {
    this.cache = cache;
  }

  @Override
  public String model() {
    return NAME;
  }

  /** One at a time, since the model takes every core and holds its thread in native code. */
  @Override
  public synchronized List<float[]> embed(List<String> texts) {
    keepOffline(System.getenv());
    System.setProperty("DJL_CACHE_DIR", cache.toString());
    try {
      return texts.stream().map(Loaded::vectorOf).toList();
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
