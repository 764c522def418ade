package dev.reeve.automation.scenario;

import static dev.reeve.migrations.jooq.Tables.RUNS;
import static java.util.Objects.requireNonNullElse;

import dev.reeve.agent.workspace.Worktrees;
import dev.reeve.base.db.Database;
import dev.reeve.base.failure.Failure;
import dev.reeve.migrations.jooq.tables.records.RunsRecord;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Workstyle;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.project.Project;
import dev.reeve.resource.project.Projects;
import dev.reeve.resource.project.Workplaces;
import dev.reeve.resource.revision.LeftOut;
import dev.reeve.resource.revision.Revisions;
import dev.reeve.resource.revision.TurnBrains;
import dev.reeve.resource.revision.WorkingRevision;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jooq.impl.DSL;

/** Settles what a run keeps from its start: its revision, scenario, inputs and workspace. */
public record RunSetup(
    Database database,
    Scenarios scenarios,
    TurnBrains brains,
    Revisions revisions,
    WorkingRevision working,
    Projects projects,
    Workplaces workplaces,
    Worktrees worktrees,
    Consumer<Workstyle> checkStyle) {

  RunsRecord draft(Start start) {
    String revision =
        start.revision() != null ? revisions.keep(start.revision()) : usualRevision(start);
    Brain brain = brains.at(revision);
    Scenario scenario = scenarios.check(read(start, brain), brain);
    String project = start.project() != null ? start.project() : scenario.project();
    boolean worktree = requireNonNullElse(start.worktree(), scenario.worktree());
    checkStyle.accept(new Workstyle(project, worktree, false));
    RunsRecord row = RunDriver.draft(scenario, start.inputs(), revision, start.origin());
    row.setProject(project);
    row.setWorktree(worktree);
    return row;
  }

  /** The run makes it, since steps that begin together would each try to. */
  void makeWorktree(String id) throws InterruptedException {
    Optional<String> project = worktreeToMake(database, id);
    if (project.isPresent()) {
      var _ =
          worktrees.createIfMissing(
              workplaces.of(new SessionId(id), new Workstyle(project.get(), true, false)));
    }
  }

  /** The project of a run whose worktree may be yet to make. */
  public static Optional<String> worktreeToMake(Database database, String id) {
    return database
        .sql()
        .select(RUNS.PROJECT)
        .from(RUNS)
        .where(
            RUNS.ID.eq(id),
            DSL.condition(RUNS.WORKTREE),
            RUNS.PARENT.isNull(),
            RUNS.ATTEMPTS.eq(0),
            RUNS.ENDED_AT.isNull())
        .fetchOptional(RUNS.PROJECT);
  }

  private String usualRevision(Start start) {
    return Optional.ofNullable(start.project())
        .or(() -> Optional.ofNullable(read(start, brains.running()).project()))
        .map(projects::usable)
        .filter(Project::pinned)
        .map(Project::revision)
        .orElseGet(() -> workingRevision(start));
  }

  /** A run must not quietly take an older version of its file or of one of its roles. */
  private String workingRevision(Start start) {
    WorkingRevision.Made made = working.take();
    for (LeftOut file : made.leftOut()) {
      if (isUsedBy(read(start, brains.running()), file.path())) {
        throw Failure.invalid(
            "invalid_scenario",
            "Commit brain/%s first. A run cannot keep it as it is (%s)."
                .formatted(file.path(), file.reason()));
      }
    }
    return made.revision();
  }

  private static boolean isUsedBy(Scenario scenario, String path) {
    return path.matches("roles|scenarios(/" + Pattern.quote(scenario.name()) + "\\.ya?ml)?")
        || scenario.steps().values().stream()
            .anyMatch(
                step -> step.work().kind().isTurn() && path.equals("roles/" + step.role() + ".md"));
  }

  private Scenario read(Start start, Brain brain) {
    return start.source() == null
        ? scenarios.read(brain, start.scenario())
        : scenarios.parse(start.scenario(), start.source());
  }
}
