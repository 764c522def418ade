package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.assembly.TelemetryFeature;
import dev.reeve.control.telemetry.Metrics;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Status")
final class MetricsRoutes {
  private final TelemetryFeature telemetry;

  MetricsRoutes(Reeve reeve) {
    telemetry = reeve.telemetry();
  }

  @GetMapping(ApiConfiguration.V1 + "/metrics")
  @Operation(summary = "This process's metrics, in Prometheus's text format")
  ResponseEntity<String> getMetrics() {
    return ResponseEntity.ok()
        .header(HttpHeaders.CONTENT_TYPE, Metrics.CONTENT_TYPE)
        .body(telemetry.metrics().scrape());
  }
}
