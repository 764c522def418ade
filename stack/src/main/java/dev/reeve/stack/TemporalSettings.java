package dev.reeve.stack;

import java.util.List;
import java.util.Map;

/** How {@code temporal server start-dev} is tuned, as a local process or in a container. */
public final class TemporalSettings {
  /** The dynamic values remove the 50 ms that each hop through a server on its defaults costs. */
  public static final List<String> ARGUMENTS =
      List.of(
          "--dynamic-config-value=history.transferProcessorMaxPollRPS=10000",
          "--dynamic-config-value=system.enableActivityEagerExecution=true",
          // Writes to the index share SQLite's one connection, and must not crowd out workflow
          // tasks.
          "--dynamic-config-value=history.visibilityProcessorSchedulerWorkerCount=2",
          "--dynamic-config-value=matching.numTaskqueueReadPartitions=1",
          "--dynamic-config-value=matching.numTaskqueueWritePartitions=1",
          "--dynamic-config-value=system.forceSearchAttributesCacheRefreshOnRead=false",
          "--search-attribute=ReeveRole=Keyword",
          "--search-attribute=ReeveProject=Keyword",
          "--search-attribute=ReeveStatus=Keyword",
          "--search-attribute=ReeveApproval=Keyword");

  public static final Map<String, String> ENVIRONMENT =
      Map.of("GOGC", "400", "TEMPORAL_VERSION_CHECK_DISABLED", "1");

  private TemporalSettings() {}
}
