package dev.reeve.assembly;

import dev.reeve.agent.harness.Harness;
import dev.reeve.agent.tool.Furnisher;
import dev.reeve.agent.tool.ToolCalls;
import dev.reeve.agent.tool.Toolboxes;
import dev.reeve.automation.scenario.IsolatedRuns;
import dev.reeve.automation.scenario.RunDeletions;
import dev.reeve.automation.scenario.RunDriver;
import dev.reeve.automation.scenario.RunSetup;
import dev.reeve.automation.scenario.RunTasks;
import dev.reeve.automation.scenario.RunWorkflows;
import dev.reeve.automation.scenario.Runs;
import dev.reeve.automation.scenario.Scenarios;
import dev.reeve.automation.step.StepFiles;
import dev.reeve.automation.step.StepSessions;
import dev.reeve.automation.step.StepTurns;
import dev.reeve.base.db.Database;
import dev.reeve.base.redis.Bus;
import dev.reeve.control.conversation.Deletions;
import dev.reeve.control.conversation.Submissions;
import dev.reeve.record.budget.Pause;
import dev.reeve.record.outbox.Outbox;
import dev.reeve.record.session.Workstyle;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.revision.Repository;
import dev.reeve.resource.revision.WorkingRevision;
import dev.reeve.workflows.run.RunActivities;
import java.util.List;
import java.util.function.Consumer;

/** Scenarios and their runs. */
public final class ScenariosFeature implements Feature {
  private final Outbox outbox;
  private final Scenarios catalog;
  private final Runs runs;
  private final IsolatedRuns isolatedRuns;
  private final RunWorkflows workflows;
  private final StepSessions sessions;
  private final StepFiles files;
  private final RunDeletions deletions;

  ScenariosFeature(
      Foundation foundation,
      Repository repository,
      BrainFeature brain,
      Consumer<Workstyle> checkStyle) {
    Database database = foundation.connections().database();
    Bus bus = foundation.connections().bus();
    Brain running = foundation.resources().brain();
    outbox = foundation.records().outbox();
    catalog = new Scenarios(running);
    var driver = new RunDriver(database, catalog, brain.brains());
    var setup =
        new RunSetup(
            database,
            catalog,
            brain.brains(),
            brain.revisions(),
            new WorkingRevision(repository, running.surface()),
            foundation.projects(),
            foundation.workplaces(),
            WorkspaceFeature.worktrees(foundation),
            checkStyle);
    runs = new Runs(database, outbox, bus, driver, setup);
    isolatedRuns = new IsolatedRuns(setup);
    workflows =
        new RunWorkflows(
            foundation.connections().temporal(), database, runs, foundation.records().pause());
    sessions = new StepSessions(database, outbox, driver.steps(), driver::step);
    deletions = new RunDeletions(database, outbox);
    files = new StepFiles(foundation.records().artifacts(), brain.outputs());
    var _ = bus.subscribe(Pause.TOPIC, _ -> Thread.startVirtualThread(workflows::release));
  }

  public Scenarios catalog() {
    return catalog;
  }

  public Runs runs() {
    return runs;
  }

  public RunDeletions deletions() {
    return deletions;
  }

  IsolatedRuns isolatedRuns() {
    return isolatedRuns;
  }

  public RunWorkflows workflows() {
    return workflows;
  }

  public RunActivities activities() {
    return new RunTasks(runs);
  }

  @Override
  public List<Furnisher> furnishers() {
    return List.of(sessions);
  }

  @Override
  public Harness around(Harness harness, Toolboxes toolboxes, ToolCalls toolCalls) {
    return new StepTurns(harness, sessions, files, toolboxes, toolCalls);
  }

  /** These are built on the driver, which needs this feature first. */
  void connect(Submissions submissions, Deletions ofSessions) {
    outbox.route(
        RunDeletions.FINISH,
        run -> {
          try {
            deletions.finish(run, ofSessions);
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
          }
        });
    outbox.route(StepSessions.SUBMIT, session -> sessions.submit(session, submissions::submit));
  }
}
