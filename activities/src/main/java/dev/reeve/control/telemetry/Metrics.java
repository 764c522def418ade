package dev.reeve.control.telemetry;

import dev.reeve.record.journal.History;
import dev.reeve.record.journal.Witness;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.stream.DoubleStream;

/** One process's meters, in Prometheus's text format. */
public final class Metrics implements Witness.Source {
  public static final String CONTENT_TYPE = "text/plain;version=0.0.4;charset=utf-8";

  /** MCP servers name their tools, and requests their runtimes, so labels have no natural end. */
  private static final int MOST_METERS = 10_000;

  private static final double[] BUCKET_NANOS =
      DoubleStream.of(0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600, 3_600)
          .map(seconds -> seconds * 1e9)
          .toArray();

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Load load;

  public Metrics(Load load) {
    this.load = load;
    registry.config().meterFilter(MeterFilter.maximumAllowableMetrics(MOST_METERS));
    registry.config().meterFilter(new Buckets());
    List.<MeterBinder>of(
            load,
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new FileDescriptorMetrics(),
            new UptimeMetrics())
        .forEach(binder -> binder.bindTo(registry));
  }

  @Override
  public Witness open(String owner, int turn, History history) {
    var meters = new TurnMeters(registry);
    history.start().ifPresent(meters::saw);
    return meters;
  }

  /** The route is a pattern, and never an address. */
  public void served(String method, String route, int status, Duration time) {
    registry
        .timer("reeve.http.duration", "method", method, "route", route, "status", "" + status)
        .record(time);
  }

  public String scrape() {
    load.refresh();
    return registry.scrape();
  }

  private static final class Buckets implements MeterFilter {
    @Override
    public DistributionStatisticConfig configure(Meter.Id id, DistributionStatisticConfig config) {
      return id.getType() == Meter.Type.TIMER
          ? DistributionStatisticConfig.builder()
              .serviceLevelObjectives(BUCKET_NANOS)
              .build()
              .merge(config)
          : config;
    }
  }
}
