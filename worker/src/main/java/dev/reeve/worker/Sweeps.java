package dev.reeve.worker;

import dev.reeve.agent.turn.TurnStarts;
import dev.reeve.assembly.Reeve;
import dev.reeve.assembly.RetentionFeature;
import dev.reeve.assembly.TemporalFeature;
import dev.reeve.base.config.Config;
import dev.reeve.record.session.SearchIndex;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/**
 * The periodic work that makes up for lost notices. Each sweep runs at start-up, and is safe in
 * every worker at once.
 */
final class Sweeps implements SmartLifecycle {
  private static final Logger log = LoggerFactory.getLogger(Sweeps.class);
  private static final Duration OFTEN = Duration.ofSeconds(1);

  private final Reeve reeve;
  private final List<Thread> threads = new ArrayList<>();

  Sweeps(Reeve reeve) {
    this.reeve = reeve;
  }

  @Override
  public void start() {
    Config.Timing timing = reeve.resources().config().timing();
    Duration period = timing.sweep();
    repeat("lost wakes", period, reeve.records().outbox()::sweep);
    repeat("untaken messages", period, reeve.wakes()::sweep);
    repeat("orphans", period, new TemporalFeature(reeve).reconciler()::sweep);
    repeat("runs", period, reeve.scenarios().workflows()::sweep);
    repeat("plans", period, reeve.planner().planner()::sweep);
    repeat("comparisons", period, reeve.trials().workflows()::sweep);
    repeat("schedules", period, reeve.triggers().schedules()::sync);
    repeat("expired approvals", period, reeve.records().decisions()::expireOverdue);
    repeat("finished sign-ins", period, reeve.mcp()::sweep);
    repeat("memory", period, reeve.memory().memories()::sweep);
    repeat("improvements", period, reeve.improvement().intake().workflows()::sweep);
    repeat("the brain", period, reeve.brain().sync()::sweep);
    repeat("retention", period, new RetentionFeature(reeve)::sweep);
    repeat("superseded turns", OFTEN, reeve.runningTurns()::abandonSuperseded);
    Duration renewal = timing.heartbeatTimeout().dividedBy(TurnStarts.RENEWALS);
    repeat("head starts", renewal, reeve.turnStarts()::renewLeases);
    repeat("lapsed leases", renewal, reeve.wakes()::sweepLeases);
    repeat("unreported spending", OFTEN, reeve.records().budgets()::settle);
    // The embedded server takes them as arguments only when it creates its database.
    if (reeve.resources().config().servers().temporalAddress() == null) {
      var index =
          new SearchIndex(reeve.connections().temporal(), reeve.resources().config().servers());
      Thread.startVirtualThread(() -> attempt("search attributes", index::register));
    }
  }

  @Override
  public void stop() {
    threads.forEach(Thread::interrupt);
    threads.clear();
    attempt("unreported spending", reeve.records().budgets()::settle);
  }

  @Override
  public boolean isRunning() {
    return !threads.isEmpty();
  }

  /** Stops after the worker, so that the last turns' spending is reported. */
  @Override
  public int getPhase() {
    return DEFAULT_PHASE - 1;
  }

  private void repeat(String subject, Duration period, Runnable sweep) {
    // A platform thread, because interrupting a virtual one would break the statement that it is
    // in.
    threads.add(
        Thread.ofPlatform()
            .daemon()
            .name("sweep of " + subject)
            .start(() -> {
              try {
                while (true) {
                  attempt(subject, sweep);
                  Thread.sleep(period);
                }
              } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
              }
            }));
  }

  private static void attempt(String subject, Runnable sweep) {
    try {
      sweep.run();
    } catch (RuntimeException e) {
      if (!Thread.currentThread().isInterrupted()) {
        log.warn("The sweep of {} failed, and will run again: {}", subject, e.toString());
      }
    }
  }
}
