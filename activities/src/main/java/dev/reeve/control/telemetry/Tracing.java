package dev.reeve.control.telemetry;

import dev.reeve.base.config.Config;
import dev.reeve.record.journal.History;
import dev.reeve.record.journal.Witness;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import io.opentelemetry.sdk.resources.Resource;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** OpenTelemetry's SDK, which reads the standard variables itself and exports in the background. */
public final class Tracing implements Witness.Source, AutoCloseable {
  private static final int SECONDS_TO_FLUSH = 3;

  private final OpenTelemetrySdk sdk;
  private final Tracer tracer;
  private final Map<String, Config.Provider> providers;

  public Tracing(@Nullable URI endpoint, String version, Map<String, Config.Provider> providers) {
    Map<String, String> defaults = new HashMap<>();
    // The specification's default. The Java SDK's own is gRPC.
    defaults.put("otel.exporter.otlp.protocol", "http/protobuf");
    defaults.put("otel.service.name", "reeve");
    // A model chooses the id of a call, and the name of a tool that does not exist.
    defaults.put("otel.attribute.value.length.limit", "256");
    if (endpoint != null) {
      defaults.put("otel.exporter.otlp.endpoint", endpoint.toString());
    }
    sdk =
        AutoConfiguredOpenTelemetrySdk.builder()
            .disableShutdownHook()
            .addPropertiesSupplier(() -> defaults)
            .addPropertiesCustomizer(
                _ -> Map.of("otel.metrics.exporter", "none", "otel.logs.exporter", "none"))
            .addResourceCustomizer((configured, _) ->
                Resource.builder()
                    .put("service.version", version)
                    .put("process.pid", ProcessHandle.current().pid())
                    .build()
                    .merge(configured))
            .build()
            .getOpenTelemetrySdk();
    tracer = sdk.getTracer("reeve", version);
    this.providers = providers;
  }

  @Override
  public Witness open(String owner, int turn, History history) {
    var spans = new TurnSpans(tracer, providers, owner, turn);
    history.start().ifPresent(spans::saw);
    return spans;
  }

  @Override
  public void close() {
    var _ = sdk.shutdown().join(SECONDS_TO_FLUSH, TimeUnit.SECONDS);
  }
}
