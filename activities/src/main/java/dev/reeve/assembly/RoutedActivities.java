package dev.reeve.assembly;

import dev.reeve.automation.scenario.RunSetup;
import dev.reeve.automation.scenario.RunTasks;
import dev.reeve.automation.trial.ComparisonTasks;
import dev.reeve.control.cluster.Absences;
import dev.reeve.control.cluster.Router;
import dev.reeve.record.host.Route;
import dev.reeve.record.session.Session;
import dev.reeve.record.session.SessionId;
import dev.reeve.resource.project.Project;
import dev.reeve.resource.project.Projects;
import dev.reeve.workflows.run.RunActivities;
import dev.reeve.workflows.session.Glance;
import dev.reeve.workflows.session.HostQueue;
import dev.reeve.workflows.session.Progress;
import dev.reeve.workflows.session.SessionActivities;
import dev.reeve.workflows.session.SignalledDecision;
import dev.reeve.workflows.session.Standing;
import dev.reeve.workflows.trial.ComparisonActivities;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The activities that need a host's disk. In a cluster, each first asks whether that is this one.
 */
record RoutedActivities(
    Router router,
    Absences absences,
    Projects projects,
    SessionActivities sessions,
    RunActivities runs,
    ComparisonTasks comparisons)
    implements SessionActivities, RunActivities, ComparisonActivities {
  private static final Logger log = LoggerFactory.getLogger(RoutedActivities.class);

  /** A worker that joins wakes the waiting sessions sooner. */
  private static final Duration ANOTHER_LOOK = Duration.ofMinutes(1);

  /** The answer of a look that finds this host to be the one. */
  private static final Standing GO_AHEAD = new Standing(Progress.MORE, null, null, "");

  @Override
  public Standing runTurn(String sessionId) {
    var id = new SessionId(sessionId);
    return routed(id.owner(), () -> lookAt(id), () -> sessions.runTurn(sessionId));
  }

  @Override
  public Standing advanceRun(String id) {
    return routed(
        "run/" + id,
        () -> {
          Optional<String> project =
              RunSetup.worktreeToMake(router.cluster().placements().database(), id);
          return project.isEmpty() ? GO_AHEAD : follow(id, router.toWorktree(id, project.get()));
        },
        () -> runs.advanceRun(id));
  }

  @Override
  public Standing advanceComparison(String id) {
    String owner = "comparison/" + id;
    return routed(
        owner,
        () -> {
          Optional<Project> project = comparisons.repository(id).flatMap(projects::at);
          return follow(id, router.toFixed(owner, project.map(Project::name).orElse(null)));
        },
        () -> comparisons.advanceComparison(id));
  }

  @Override
  public Glance glance(String sessionId, Duration wait) {
    return sessions.glance(sessionId, wait);
  }

  @Override
  public void stopTurn(String sessionId) {
    sessions.stopTurn(sessionId);
  }

  @Override
  public String decide(String sessionId, SignalledDecision decision) {
    return sessions.decide(sessionId, decision);
  }

  @Override
  public void stopRun(String id) {
    runs.stopRun(id);
  }

  @Override
  public void cancelComparison(String id) {
    comparisons.cancelComparison(id);
  }

  /** A look may unpack a workspace, so it heartbeats. */
  private Standing routed(String owner, Callable<Standing> look, Supplier<Standing> work) {
    if (!router.cluster().self().isCluster()) {
      return work.get();
    }
    Standing found = RunTasks.round(owner, look);
    return found.equals(GO_AHEAD) ? work.get() : found;
  }

  private Standing lookAt(SessionId id) throws InterruptedException {
    if (router.sessions().get(id).status() == Session.Status.IDLE) {
      return Standing.of(Progress.IDLE);
    }
    Route route = router.toSession(id);
    if (!(route instanceof Route.Nowhere(String reason))) {
      return follow(id.value(), route);
    }
    Progress progress = absences.park(id, reason);
    if (progress != Progress.PARKED) {
      return Standing.of(progress);
    }
    String card = router.sessions().get(id).approvalId();
    return new Standing(progress, card, Instant.now().plus(ANOTHER_LOOK));
  }

  private static Standing follow(String id, Route route) {
    return switch (route) {
      case Route.Here _ -> GO_AHEAD;
      case Route.There(String host) -> new Standing(Progress.MORE, null, null, HostQueue.of(host));
      case Route.Nowhere(String reason) -> {
        log.warn("{} cannot go on. {}", id, reason);
        yield new Standing(Progress.PARKED, null, Instant.now().plus(ANOTHER_LOOK));
      }
    };
  }
}
