package dev.reeve.automation.trial;

import static dev.reeve.migrations.jooq.Tables.RUNS;
import static dev.reeve.migrations.jooq.Tables.RUN_SIGNALS;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.db.Database;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.git.Git;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.RunsRecord;
import dev.reeve.resource.project.Projects;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Finds the inputs of a scenario's past runs that a candidate's author has not seen. */
public record HeldOut(Database database, Projects projects, Path gitProgram) {
  private static final int NEWEST_RUNS = 2_000;

  /** Newest first, and each input once. A trial's own run is no history. */
  List<Task.Draft> tasks(
      Subject.History history, @Nullable String project, int most, Checks checks) {
    DSLContext sql = database.sql();
    Set<String> known = new HashSet<>();
    sql.select(RUNS.INPUTS)
        .from(RUNS)
        .where(RUNS.ID.in(history.seen()))
        .forEach(run -> known.add(digest(run.value1())));
    Map<String, Fixture.Origin> origins = new HashMap<>();
    List<Task.Draft> tasks = new ArrayList<>();
    for (String id : pastRuns(history.scenario(), project)) {
      RunsRecord run = sql.fetchOne(RUNS, RUNS.ID.eq(id));
      if (run == null || !known.add(digest(run.getInputs()))) {
        continue;
      }
      var fixture =
          new Fixture(
              history.scenario(),
              null,
              Json.MAPPER.readTree(run.getInputs()),
              Map.of(),
              run.getProject() == null
                  ? null
                  : origins.computeIfAbsent(run.getProject(), this::origin),
              signals(id));
      tasks.add(new Task.Draft(id, fixture, checks, false, null));
      if (tasks.size() == most) {
        break;
      }
    }
    return tasks;
  }

  private List<String> pastRuns(String scenario, @Nullable String project) {
    return database
        .sql()
        .select(RUNS.ID)
        .from(RUNS)
        .where(
            RUNS.SCENARIO.eq(scenario),
            RUNS.ISOLATION.isNull(),
            RUNS.ENDED_AT.isNotNull(),
            project == null ? DSL.noCondition() : RUNS.PROJECT.eq(project))
        .orderBy(RUNS.POSITION.desc())
        .limit(NEWEST_RUNS)
        .fetch(RUNS.ID);
  }

  private List<Fixture.Signal> signals(String run) {
    return database
        .sql()
        .selectFrom(RUN_SIGNALS)
        .where(RUN_SIGNALS.RUN_ID.eq(run))
        .orderBy(RUN_SIGNALS.POSITION)
        .fetch(signal -> new Fixture.Signal(signal.getName(), signal.getData()));
  }

  private Fixture.Origin origin(String project) {
    Path directory = Path.of(projects.usable(project).path());
    return Optional.of(directory)
        .filter(it -> Files.exists(it.resolve(".git")))
        .flatMap(
            it -> new Git(gitProgram, it).ask("rev-parse", "--quiet", "--verify", "HEAD^{commit}"))
        .map(commit -> new Fixture.Origin(directory.toString(), commit.strip()))
        .orElseThrow(() ->
            Failure.invalid(
                "no_repository",
                "A trial works on a clone, so the project %s must be the root of a git repository with a commit."
                    .formatted(project)));
  }

  private static String digest(String inputs) {
    return Digests.of(Json.canonical(Json.MAPPER.readTree(inputs)));
  }
}
