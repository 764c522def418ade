package dev.reeve.worker;

import dev.reeve.agent.turn.RunningTurns;
import dev.reeve.assembly.Reeve;
import dev.reeve.workflows.improve.ImprovementWorkflowImpl;
import dev.reeve.workflows.plan.PlanWorkflowImpl;
import dev.reeve.workflows.run.RunWorkflowImpl;
import dev.reeve.workflows.session.HostQueue;
import dev.reeve.workflows.session.SessionWorkflow;
import dev.reeve.workflows.session.SessionWorkflowImpl;
import dev.reeve.workflows.trial.ComparisonWorkflowImpl;
import dev.reeve.workflows.trigger.TickWorkflowImpl;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.worker.WorkerOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.springframework.context.SmartLifecycle;

/** Polls Temporal for sessions' workflows and turns, and drains them on shutdown. */
final class TemporalWorker implements SmartLifecycle {
  /** A task may spend two seconds on a glance, which only waits. */
  private static final int MOST_WORKFLOW_TASKS = 500;

  /** With fewer than there are turns in flight, every turn's end costs a replay. */
  private static final int CACHED_WORKFLOWS = 1_500;

  /** The default of one second fires on a cold JVM that shares two cores. */
  private static final Duration DEADLOCK_TIMEOUT = Duration.ofSeconds(8);

  private final Reeve reeve;
  private final WorkerFactory factory;
  private final WorkerOptions options;
  private final Object routed;

  /** The second polls this host's own queue, once it is one of several. */
  private final List<WorkerFactory> factories = new CopyOnWriteArrayList<>();

  TemporalWorker(Reeve reeve) {
    this.reeve = reeve;
    factory =
        WorkerFactory.newInstance(
            reeve.connections().temporal(),
            WorkerFactoryOptions.newBuilder()
                .setUsingVirtualWorkflowThreads(true)
                .setWorkflowCacheSize(CACHED_WORKFLOWS)
                .build());
    factories.add(factory);
    options =
        WorkerOptions.newBuilder()
            .setUsingVirtualThreads(true)
            .setMaxConcurrentActivityExecutionSize(RunningTurns.MOST)
            .setMaxConcurrentWorkflowTaskExecutionSize(MOST_WORKFLOW_TASKS)
            .setMaxConcurrentLocalActivityExecutionSize(MOST_WORKFLOW_TASKS)
            .setMaxHeartbeatThrottleInterval(
                reeve.resources().config().timing().heartbeatTimeout().dividedBy(3))
            .setDefaultDeadlockDetectionTimeout(DEADLOCK_TIMEOUT.toMillis())
            .build();
    Worker worker = factory.newWorker(SessionWorkflow.TASK_QUEUE, options);
    routed = reeve.cluster().activities(reeve);
    worker.registerActivitiesImplementations(routed);
    worker.registerWorkflowImplementationTypes(SessionWorkflowImpl.class);
    worker.registerWorkflowImplementationTypes(RunWorkflowImpl.class);
    worker.registerWorkflowImplementationTypes(ComparisonWorkflowImpl.class);
    worker.registerWorkflowImplementationTypes(PlanWorkflowImpl.class, TickWorkflowImpl.class);
    worker.registerActivitiesImplementations(
        reeve.planner().activities(), reeve.triggers().activities());
    worker.registerWorkflowImplementationTypes(ImprovementWorkflowImpl.class);
    worker.registerActivitiesImplementations(reeve.improvement().activities());
  }

  @Override
  public void start() {
    factory.start();
    reeve.turnStarts().allowHeadStarts();
    reeve.cluster().onceInCluster(this::pollOwnQueue);
  }

  private synchronized void pollOwnQueue() {
    if (!factory.isShutdown()) {
      var own = WorkerFactory.newInstance(reeve.connections().temporal());
      own.newWorker(HostQueue.of(reeve.cluster().stores().self().host()), options)
          .registerActivitiesImplementations(routed);
      factories.add(own);
      own.start();
    }
  }

  @Override
  public synchronized void stop() {
    factories.forEach(WorkerFactory::suspendPolling);
    reeve.runningTurns().drain(reeve.resources().config().timing().drain());
    factories.forEach(WorkerFactory::shutdown);
    factories.forEach(stopping -> stopping.awaitTermination(2, TimeUnit.SECONDS));
  }

  @Override
  public boolean isRunning() {
    return factory.isStarted() && !factory.isShutdown();
  }
}
