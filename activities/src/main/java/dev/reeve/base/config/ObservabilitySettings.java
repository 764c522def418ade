package dev.reeve.base.config;

import dev.reeve.base.failure.Failure;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The {@code observability} section.
 *
 * @param metricsPort null where only the API serves metrics
 * @param otlpEndpoint a collector's base address, which the OTEL_ variables override
 */
public record ObservabilitySettings(
    @Nullable Integer metricsPort,
    String metricsHost,
    @Nullable URI otlpEndpoint,
    LogFormat logFormat) {
  /** How a log's lines are written. */
  public enum LogFormat {
    TEXT,
    JSON
  }

  public static final ObservabilitySettings DEFAULT =
      new ObservabilitySettings(null, "127.0.0.1", null, LogFormat.TEXT);

  private static final int LAST_PORT = 65_535;

  static ObservabilitySettings read(YamlValue section) {
    YamlValue.Fields fields =
        section.fields("metrics-port", "metrics-host", "otlp-endpoint", "log-format");
    return new ObservabilitySettings(
        fields.get("metrics-port").map(port -> (int) port.count(LAST_PORT)).orElse(null),
        fields.get("metrics-host").map(YamlValue::text).orElse(DEFAULT.metricsHost),
        fields.get("otlp-endpoint").map(Endpoints::httpUrl).orElse(null),
        fields
            .get("log-format")
            .map(format -> format.choice(LogFormat.class))
            .orElse(DEFAULT.logFormat));
  }

  /** Variables win, since processes that share a file cannot share a port. */
  public ObservabilitySettings in(Map<String, String> environment) {
    return new ObservabilitySettings(
        variable(environment, "REEVE_METRICS_PORT")
            .map(ObservabilitySettings::port)
            .orElse(metricsPort),
        variable(environment, "REEVE_METRICS_HOST").orElse(metricsHost),
        otlpEndpoint,
        variable(environment, "REEVE_LOG_FORMAT")
            .map(ObservabilitySettings::logFormat)
            .orElse(logFormat));
  }

  private static Optional<String> variable(Map<String, String> environment, String name) {
    return Optional.of(environment.getOrDefault(name, "").strip()).filter(text -> !text.isEmpty());
  }

  private static int port(String text) {
    if (!text.matches("[1-9][0-9]{0,4}") || Integer.parseInt(text) > LAST_PORT) {
      throw Failure.invalid(
          "invalid_port",
          "REEVE_METRICS_PORT must be a number from 1 to 65535, not \"" + text + "\".");
    }
    return Integer.parseInt(text);
  }

  private static LogFormat logFormat(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "text" -> LogFormat.TEXT;
      case "json" -> LogFormat.JSON;
      default ->
          throw Failure.invalid(
              "invalid_config", "REEVE_LOG_FORMAT must be text or json, not \"" + text + "\".");
    };
  }
}
