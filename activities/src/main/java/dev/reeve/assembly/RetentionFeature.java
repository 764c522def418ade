package dev.reeve.assembly;

import dev.reeve.automation.upkeep.Pruning;
import dev.reeve.base.config.RetentionSettings;
import java.time.Instant;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies the retention, on request and by itself. */
public final class RetentionFeature {
  private static final Logger log = LoggerFactory.getLogger(RetentionFeature.class);

  /** An hour, unless the sweep's period is changed. */
  private static final int EVERY_NTH_SWEEP = 240;

  private final Reeve reeve;
  private long sweeps;

  public RetentionFeature(Reeve reeve) {
    this.reeve = reeve;
  }

  public List<Pruning.Pruned> prune(RetentionSettings ages, boolean dryRun)
      throws InterruptedException {
    List<Pruning.Pruned> pruned =
        new Pruning(
                reeve.connections().database(),
                reeve.control().deletions(),
                reeve.scenarios().deletions(),
                reeve.resources().site().sessions(),
                reeve.brain().brains().exports())
            .run(ages, Instant.now(), dryRun);
    pruned.stream()
        .filter(some -> !dryRun && some.count() > 0)
        .forEach(some ->
            log.info("Pruned {} {} from before {}", some.count(), some.kind(), some.before()));
    return pruned;
  }

  /**
   * For one thread at a time. It leaves start-up alone, and waits out a pause, since a backup may
   * have been restored for the sake of what is old.
   */
  public void sweep() {
    if (sweeps++ % EVERY_NTH_SWEEP == 1 && reeve.records().pause().since().isEmpty()) {
      try {
        var _ = prune(reeve.resources().config().retention(), false);
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
