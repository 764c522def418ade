/** Scenarios and their runs. */
public final class ScenariosFeature implements Feature {
  private final Outbox outbox;
  private final Scenarios catalog;
  private final Runs runs;
  private final RunWorkflows workflows;
  private final StepSessions sessions;
  private final StepFiles files;

  ScenariosFeature(Foundation foundation, Repository repository, BrainFeature brain, Consumer<Workstyle> checkStyle) {
    Database database = foundation.connections().database();
    Bus bus = foundation.connections().bus();
    Brain running = foundation.resources().brain();
    outbox = foundation.records().outbox();
    catalog = new Scenarios(running);
    var driver = new RunDriver(database, catalog, brain.brains());
    var setup =
        new RunSetup(database, catalog, brain.brains(), brain.revisions(), new WorkingRevision(repository, running.surface()),
            foundation.projects(), foundation.workplaces(), WorkspaceFeature.worktrees(foundation), checkStyle);
    runs = new Runs(database, outbox, bus, driver, setup);
    workflows = new RunWorkflows(foundation.connections().temporal(), database, runs, foundation.records().pause());
    sessions = new StepSessions(database, outbox, driver.steps(), driver::step);
    files = new StepFiles(foundation.records().artifacts(), brain.outputs());
    var _ = bus.subscribe(Pause.TOPIC, _ -> Thread.startVirtualThread(workflows::release));
  }

  public Scenarios catalog() {
    return catalog;
  }

  public Runs runs() {
    return runs;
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

  Harness around(Harness harness, Toolboxes toolboxes, ToolCalls toolCalls) {
    return new StepTurns(harness, sessions, files, toolboxes, toolCalls);
  }

  /** Submissions are built on the driver, which needs this feature first. */
  void connect(Submissions submissions) {
    outbox.route(StepSessions.SUBMIT, session -> sessions.submit(session, submissions::submit));
  }
}
