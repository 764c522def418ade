package dev.reeve.assembly;

import dev.reeve.base.config.ObservabilitySettings;
import dev.reeve.control.telemetry.Load;
import dev.reeve.control.telemetry.Metrics;
import dev.reeve.control.telemetry.MetricsPort;
import dev.reeve.control.telemetry.Tracing;
import dev.reeve.control.telemetry.TurnLog;
import dev.reeve.record.journal.Witness;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Metrics, traces and the log of turns. Of each, no class is loaded until it is asked for. */
public final class TelemetryFeature implements AutoCloseable {
  private final Foundation foundation;
  private volatile @Nullable Metrics metrics;
  private @Nullable MetricsPort port;
  private @Nullable Tracing tracing;

  TelemetryFeature(Foundation foundation) {
    this.foundation = foundation;
  }

  /** Starts what the settings and the environment ask for. */
  public void start(ObservabilitySettings settings, String version) {
    if (settings.logFormat() == ObservabilitySettings.LogFormat.JSON) {
      watch((owner, turn, _) -> new TurnLog(owner, turn));
    }
    if (settings.metricsPort() != null) {
      port = new MetricsPort(settings.metricsHost(), settings.metricsPort(), metrics());
    }
    if (settings.otlpEndpoint() != null
        || asksForTraces(foundation.resources().site().environment())) {
      trace(settings, version);
    }
  }

  /** Counting begins with the first call. */
  public synchronized Metrics metrics() {
    Metrics counting = metrics;
    if (counting == null) {
      Records records = foundation.records();
      counting =
          new Metrics(
              new Load(
                  foundation.connections().database(),
                  records.sessions(),
                  records.cards(),
                  records.pause()));
      watch(counting);
      metrics = counting;
    }
    return counting;
  }

  public Optional<Metrics> metricsIfRead() {
    return Optional.ofNullable(metrics);
  }

  private void trace(ObservabilitySettings settings, String version) {
    try {
      tracing =
          new Tracing(
              settings.otlpEndpoint(), version, foundation.resources().config().providers());
      watch(tracing);
    } catch (RuntimeException e) {
      // The variables may be meant for another program, so they do not stop Reeve.
      LoggerFactory.getLogger(Tracing.class)
          .warn("No traces are sent, because of an OTEL_ variable: {}", e.getMessage());
    }
  }

  private static boolean asksForTraces(Map<String, String> environment) {
    return Stream.of(
            "OTEL_EXPORTER_OTLP_ENDPOINT",
            "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT",
            "OTEL_TRACES_EXPORTER")
        .map(name -> environment.getOrDefault(name, "").strip())
        .anyMatch(value -> !value.isEmpty() && !value.equals("none"));
  }

  private void watch(Witness.Source source) {
    foundation.records().journal().addWitnesses(source);
  }

  @Override
  public void close() {
    if (port != null) {
      port.close();
    }
    if (tracing != null) {
      tracing.close();
    }
  }
}
