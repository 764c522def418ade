package dev.reeve.assembly;

import dev.reeve.agent.prefix.Prefixes;
import dev.reeve.agent.turn.RunningTurns;
import dev.reeve.agent.turn.TurnDriver;
import dev.reeve.agent.turn.TurnStarts;
import dev.reeve.base.config.Config;
import dev.reeve.base.db.Database;
import dev.reeve.base.redis.Bus;
import dev.reeve.control.conversation.EventFeed;
import dev.reeve.control.conversation.Stops;
import dev.reeve.control.conversation.Submissions;
import dev.reeve.control.conversation.TurnResults;
import dev.reeve.control.reconcile.Executions;
import dev.reeve.control.reconcile.Releases;
import dev.reeve.control.reconcile.Wakes;
import dev.reeve.record.approval.Decisions;
import dev.reeve.record.host.Cluster;
import dev.reeve.record.journal.Topics;
import dev.reeve.record.session.RoleCheck;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.SessionWorkflows;
import dev.reeve.record.session.Workstyle;
import dev.reeve.resource.project.ProjectHosts;
import dev.reeve.resource.project.Projects;
import dev.reeve.resource.project.Workplaces;
import dev.reeve.resource.project.WorkspaceGuard;
import dev.reeve.resource.revision.Repository;
import dev.reeve.resource.revision.SharedCommits;
import java.time.Clock;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The whole runtime, wired in plain Java. It starts no worker and opens no port. */
public record Reeve(
    Resources resources,
    Connections connections,
    Records records,
    Projects projects,
    WorkspaceFeature workspaces,
    SecretsFeature secrets,
    McpFeature mcp,
    MemoryFeature memory,
    BrainFeature brain,
    ControlFeature control,
    ClusterFeature cluster,
    TelegramFeature telegram,
    ScenariosFeature scenarios,
    TriggersFeature triggers,
    PlannerFeature planner,
    TrialsFeature trials,
    ImprovementFeature improvement,
    TelemetryFeature telemetry,
    Supplier<Prefixes> prefixes,
    RunningTurns runningTurns,
    TurnStarts turnStarts,
    Submissions submissions,
    TurnResults results,
    EventFeed feed,
    Stops stops,
    Wakes wakes) {

  public Releases releases() {
    return new Releases(connections.database(), records.pause(), records.breakers(), wakes);
  }

  /**
   * Provider keys are checked when a message arrives only if this process will be the one to use
   * them.
   */
  public static Reeve assemble(Resources resources, Connections connections, boolean runsTurns) {
    Clock clock = Clock.systemUTC();
    Config config = resources.config();
    Database database = connections.database();
    Bus bus = connections.bus();
    Records records = Records.on(database, bus, clock);

    Site site = resources.site();
    Cluster hosts = Cluster.on(database, bus, records.artifacts());
    var repository =
        new Repository(
            site.tools().resolve("bin/git"),
            site.brain(),
            new SharedCommits(database, records.blobs(), hosts.self()));
    var guard =
        WorkspaceGuard.of(site.home(), site.tools(), site.installation(), site.environment());
    var projects = new Projects(database, guard, repository::head, hosts.self()::isCluster);
    var workplaces =
        new Workplaces(
            resources.site().sessions(), resources.site().home().resolve("caches"), projects);
    var foundation =
        new Foundation(
            resources,
            connections,
            records,
            projects,
            workplaces,
            hosts,
            new ProjectHosts(projects, hosts));
    var workspaces = new WorkspaceFeature(foundation);
    var secrets = new SecretsFeature(foundation);
    var mcp = new McpFeature(foundation, secrets.documents(), secrets.keys());
    var brain = new BrainFeature(foundation, repository);
    var memory = new MemoryFeature(foundation, secrets, brain);
    var control = new ControlFeature(foundation, workspaces, brain);
    var cluster = new ClusterFeature(foundation, workspaces, control.folders());
    var telegram = new TelegramFeature(foundation);
    Consumer<Workstyle> checkStyle =
        style -> {
          if (style.project() != null) {
            var _ = projects.usable(style.project());
          }
          workspaces.check(style);
        };
    var scenarios = new ScenariosFeature(foundation, repository, brain, checkStyle);
    var trials = TrialsFeature.wire(foundation, brain, scenarios);
    var improvement =
        ImprovementFeature.wire(
            foundation, brain, memory.memories(), scenarios, trials, control::submit);
    Agents agents =
        Agents.wire(
            foundation,
            workspaces,
            secrets,
            brain,
            memory,
            List.of(mcp, control, telegram, scenarios, improvement),
            clock);
    TurnDriver driver = agents.driver();

    var workflows = new SessionWorkflows(connections.temporal(), config);
    var stops =
        new Stops(records.turns(), driver, records.journal(), workflows, cluster.distantStops());
    var running =
        new RunningTurns(driver, records.inbox(), records.pause(), records.journal(), bus);
    var starts =
        new TurnStarts(records.claims(), running, bus, config.timing(), cluster::mayRunHere);
    var wakes =
        new Wakes(
            workflows,
            new Executions(connections.temporal()),
            records.sessions(),
            records.inbox(),
            stops,
            starts);
    records
        .outbox()
        .route(
            Decisions.WAKE,
            owner -> {
              bus.publish(Topics.decided(owner), "");
              SessionId.ofOwner(owner)
                  .ifPresentOrElse(wakes::wakeDue, () -> scenarios.workflows().wake(owner));
            });
    RoleCheck checkRole =
        brain.roleCheck(
            runsTurns
                ? resources::usableRuntime
                : (_, runtime) -> resources.runtimeChoice().checkForm(runtime));
    var submissions =
        new Submissions(
            records.inbox(),
            AdmissionFeature.admissions(foundation),
            checkStyle,
            checkRole,
            workflows,
            wakes::wake,
            starts,
            bus,
            resources.site().home());
    control.connect(submissions, stops, checkRole);
    cluster.connect(stops, driver, control);
    scenarios.connect(submissions, control.deletions());
    var feed = new EventFeed(records.journal(), bus);
    telegram.connect(submissions, stops, feed, mcp, cluster.visits());
    return new Reeve(
        resources,
        connections,
        records,
        projects,
        workspaces,
        secrets,
        mcp,
        memory,
        brain,
        control,
        cluster,
        telegram,
        scenarios,
        TriggersFeature.wire(foundation, scenarios, secrets.store(), telegram),
        PlannerFeature.wire(foundation, brain, scenarios, checkRole, checkStyle),
        trials,
        improvement,
        new TelemetryFeature(foundation),
        agents.prefixes(),
        running,
        starts,
        submissions,
        new TurnResults(records.journal(), records.sessions(), bus),
        feed,
        stops,
        wakes);
  }
}
