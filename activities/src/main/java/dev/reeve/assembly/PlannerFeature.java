package dev.reeve.assembly;

import dev.reeve.automation.planner.Consultant;
import dev.reeve.automation.planner.Drafts;
import dev.reeve.automation.planner.Pipelines;
import dev.reeve.automation.planner.PlanTasks;
import dev.reeve.automation.planner.Planner;
import dev.reeve.automation.planner.Plans;
import dev.reeve.automation.planner.Stages;
import dev.reeve.base.config.Config;
import dev.reeve.govern.gate.Questions;
import dev.reeve.record.session.RoleCheck;
import dev.reeve.record.session.Workstyle;
import dev.reeve.resource.project.Projects;
import dev.reeve.workflows.plan.PlanActivities;
import java.time.Clock;
import java.util.function.Consumer;

/** The planner. */
public record PlannerFeature(
    Planner planner, Plans plans, Pipelines pipelines, PlanActivities activities) {
  static PlannerFeature wire(
      Foundation foundation,
      BrainFeature brain,
      ScenariosFeature scenarios,
      RoleCheck checkRole,
      Consumer<Workstyle> checkStyle) {
    Resources resources = foundation.resources();
    Connections connections = foundation.connections();
    Records records = foundation.records();
    Projects projects = foundation.projects();
    Config.Timing timing = resources.config().timing();
    var drafts = new Drafts(connections.bus().redis(), records.journal());
    var plans = new Plans(connections.database(), records.outbox(), drafts);
    var pipelines = new Pipelines(scenarios.catalog(), scenarios.runs(), resources.site().brain());
    var stages =
        new Stages(
            records.journal(),
            drafts,
            new Questions(
                connections.database(),
                connections.bus(),
                Clock.systemUTC(),
                timing.connectionWait()),
            new Consultant(resources.models(), resources.runtimeChoice(), records::modelCalls),
            pipelines,
            project -> brain.brains().of(project == null ? null : projects.get(project)));
    return new PlannerFeature(
        new Planner(
            plans,
            projects,
            checkRole,
            checkStyle,
            connections.temporal(),
            timing.heartbeatTimeout()),
        plans,
        pipelines,
        new PlanTasks(plans, stages, records.journal()));
  }
}
