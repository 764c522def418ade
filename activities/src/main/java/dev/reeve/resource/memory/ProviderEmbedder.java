package dev.reeve.resource.memory;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.EmbeddingSettings;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Credential;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.HttpFailure;
import dev.reeve.base.http.JsonRequest;
import dev.reeve.base.json.Json;
import java.net.URI;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A provider's {@code /embeddings}, as OpenAI defines it. */
record ProviderEmbedder(EmbeddingSettings settings, Map<String, String> environment, Http http)
    implements Embedder {
  /** A turn's first model call waits for it. */
  private static final Duration FOR_ONE = Duration.ofSeconds(10);

  private static final Duration FOR_MANY = Duration.ofMinutes(2);
  private static final int LONGEST_REPLY = 32 << 20;

  /** The limit of pgvector's type. */
  private static final int MOST_DIMENSIONS = 16_000;

  @Override
  public String model() {
    return settings.provider().name() + "/" + settings.model();
  }

  @Override
  public List<float[]> embed(List<String> texts) throws InterruptedException {
    Config.Provider provider = settings.provider();
    var key = Credential.read(environment, provider.apiKeyEnv(), "The embedding model " + model());
    var request =
        JsonRequest.ofText(
            URI.create(provider.baseUrl().toString().replaceFirst("/*$", "/embeddings")),
            key.asBearer(),
            "application/json",
            Json.write(Map.of("model", settings.model(), "input", texts)));
    Duration patience = texts.size() == 1 ? FOR_ONE : FOR_MANY;
    try {
      String body =
          http.send(
              request,
              new Http.Limits(patience, patience, LONGEST_REPLY),
              reply -> {
                if (!reply.succeeded()) {
                  throw failure("HTTP " + reply.status() + ", " + key.quote(reply.excerpt()));
                }
                return reply.text();
              });
      return vectors(Json.MAPPER.readTree(body).path("data"), texts.size());
    } catch (HttpFailure e) {
      throw failure(key.quote(e.getMessage()));
    } catch (JacksonException _) {
      throw failure("its answer is not JSON with lists of numbers");
    }
  }

  private List<float[]> vectors(JsonNode data, int expected) {
    if (data.size() != expected) {
      throw failure("it gave %d vectors for %d texts".formatted(data.size(), expected));
    }
    return data.valueStream()
        .sorted(Comparator.comparingInt(item -> item.path("index").asInt(0)))
        .map(item -> vector(item.required("embedding")))
        .toList();
  }

  private float[] vector(JsonNode numbers) {
    float[] vector =
        numbers.isArray() ? Json.MAPPER.treeToValue(numbers, float[].class) : new float[0];
    double length = IntStream.range(0, vector.length).mapToDouble(i -> vector[i] * vector[i]).sum();
    if (vector.length > MOST_DIMENSIONS || length == 0 || !Double.isFinite(length)) {
      throw failure("it gave a vector that is empty, zero or too large");
    }
    return vector;
  }

  private Failure failure(String cause) {
    return Failure.unavailable(
        "embedding_failed", "The embedding model %s failed: %s.".formatted(model(), cause));
  }

  /** The environment holds keys. */
  @Override
  public String toString() {
    return model();
  }
}
