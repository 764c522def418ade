package dev.reeve.automation.scenario;

import static dev.reeve.migrations.jooq.Tables.RUNS;

import dev.reeve.automation.step.HeldRun;
import dev.reeve.automation.step.Isolation;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.RunsRecord;
import dev.reeve.record.outbox.Outbox;
import dev.reeve.resource.project.Project;
import java.util.List;
import java.util.Optional;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/** Starts runs in two steps, so that their scratch workspace can be filled in between. */
public record IsolatedRuns(RunSetup setup) {
  /** The commit of this name, or by default the one that a run of the project would take. */
  public String revision(@Nullable String name, @Nullable String project) {
    return name != null
        ? setup.revisions().keep(name)
        : Optional.ofNullable(project)
            .map(setup.projects()::get)
            .filter(Project::pinned)
            .map(Project::revision)
            .orElseGet(() -> setup.working().take().revision());
  }

  /** As it is at that commit, checked. */
  public Scenario scenario(String name, String revision) {
    var brain = setup.brains().at(revision);
    return setup.scenarios().check(setup.scenarios().read(brain, name), brain);
  }

  /** It stores nothing. Whatever the scenario says, the run has no project. */
  public RunsRecord draft(Start start, Isolation isolation) {
    RunsRecord row = setup.draft(start);
    row.setProject(null);
    row.setWorktree(false);
    row.setIsolation(Json.write(isolation));
    return row;
  }

  /** Within a transaction whose owner sends the letters. */
  public static void begin(DSLContext transaction, List<Outbox.Letter> letters, RunsRecord draft) {
    transaction.executeInsert(draft);
    var _ = HeldRun.change(transaction, letters, draft.getId(), RunDriver::announce);
  }

  /** Empty if it has been deleted. */
  public static Optional<Run> find(DSLContext sql, String id) {
    return sql.fetchOptional(RUNS, RUNS.ID.eq(id)).map(Run::of);
  }
}
