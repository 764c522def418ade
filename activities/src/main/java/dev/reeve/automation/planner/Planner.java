package dev.reeve.automation.planner;

import dev.reeve.control.reconcile.Executions;
import dev.reeve.record.session.RoleCheck;
import dev.reeve.record.session.Workstyle;
import dev.reeve.resource.project.Project;
import dev.reeve.resource.project.Projects;
import dev.reeve.workflows.plan.PlanStart;
import dev.reeve.workflows.plan.PlanWorkflow;
import dev.reeve.workflows.plan.Stage;
import dev.reeve.workflows.session.SessionWorkflow;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Begins plans, and keeps each open one and its workflow in step. */
public final class Planner {
  private static final Logger log = LoggerFactory.getLogger(Planner.class);
  private static final int MOST_FILES = 100;
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final Plans plans;
  private final Projects projects;
  private final RoleCheck check;
  private final Consumer<Workstyle> checkStyle;
  private final WorkflowClient temporal;
  private final Duration heartbeatTimeout;

  public Planner(
      Plans plans,
      Projects projects,
      RoleCheck check,
      Consumer<Workstyle> checkStyle,
      WorkflowClient temporal,
      Duration heartbeatTimeout) {
    this.plans = plans;
    this.projects = projects;
    this.check = check;
    this.checkStyle = checkStyle;
    this.temporal = temporal;
    this.heartbeatTimeout = heartbeatTimeout;
  }

  /** Returns once the plan is stored. The same key again gives the same plan. */
  public Plan begin(Plans.Goal goal, @Nullable String key) {
    checkStyle.accept(new Workstyle(goal.project(), goal.worktree(), false));
    Optional<Project> place = Optional.ofNullable(goal.project()).map(projects::get);
    check.require(
        goal.role(), goal.runtime(), () -> place.filter(Project::pinned).map(Project::revision));
    List<String> files = place.map(found -> namesIn(Path.of(found.path()))).orElse(null);
    Plan plan = plans.get(plans.add(goal.seeing(files), key));
    if (plan.stage() != null) {
      Thread.startVirtualThread(() -> start(plan.id()));
    }
    return plan;
  }

  /** Makes up for a lost start, and closes the plans whose workflow an operator has ended. */
  public void sweep() {
    for (String id : plans.openAndQuietSince(Instant.now().minus(GRACE))) {
      switch (new Executions(temporal).fate(Plans.owner(id))) {
        case Executions.Fate.Running _ -> {}
        case Executions.Fate.Ended _ -> plans.abandon(id);
        case Executions.Fate.Lost _ -> start(id);
      }
    }
  }

  private void start(String id) {
    try {
      temporal
          .newUntypedWorkflowStub(
              PlanWorkflow.TYPE,
              WorkflowOptions.newBuilder()
                  .setWorkflowId(Plans.owner(id))
                  .setTaskQueue(SessionWorkflow.TASK_QUEUE)
                  .build())
          .start(new PlanStart(id, heartbeatTimeout, Stage.CLARIFY));
    } catch (WorkflowExecutionAlreadyStarted _) {
      log.debug("{} had been started", id);
    } catch (RuntimeException e) {
      log.warn("{} was not started, and a sweep will try again: {}", id, e.toString());
    }
  }

  private static List<String> namesIn(Path directory) {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries
          .map(entry -> String.valueOf(entry.getFileName()))
          .sorted()
          .limit(MOST_FILES)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
