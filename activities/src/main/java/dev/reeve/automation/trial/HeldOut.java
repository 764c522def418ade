package dev.reeve.automation.trial;

import static dev.reeve.migrations.jooq.Tables.RUNS;
import static dev.reeve.migrations.jooq.Tables.RUN_SIGNALS;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.db.Database;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.RunsRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Finds the inputs of a scenario's past runs that a candidate's author has not seen. */
public record HeldOut(Database database, Origins origins) {
  private static final int NEWEST_RUNS = 2_000;

  /** Newest first, and each input once. A trial's own run is no history. */
  List<Task.Draft> tasks(Subject.History history, @Nullable String project, int most, Checks checks)
      throws InterruptedException {
    DSLContext sql = database.sql();
    Set<String> known = new HashSet<>();
    collectInputs(RUNS.ID.in(history.seen()), known);
    Map<String, Fixture.Origin> repositories = new HashMap<>();
    List<Task.Draft> tasks = new ArrayList<>();
    for (String id : pastRuns(history.scenario(), project)) {
      RunsRecord run = sql.fetchOne(RUNS, RUNS.ID.eq(id));
      if (run == null || !known.add(digest(run.getInputs()))) {
        continue;
      }
      String place = run.getProject();
      if (place != null && !repositories.containsKey(place)) {
        repositories.put(place, origins.of(place));
      }
      var fixture =
          new Fixture(
              history.scenario(),
              null,
              Json.MAPPER.readTree(run.getInputs()),
              Map.of(),
              repositories.get(place),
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

  /** With those of their sub-runs, which follow from them. */
  private void collectInputs(Condition runs, Set<String> digests) {
    Map<String, String> inputs =
        database
            .sql()
            .select(RUNS.ID, RUNS.INPUTS)
            .from(RUNS)
            .where(runs)
            .fetchMap(RUNS.ID, RUNS.INPUTS);
    if (!inputs.isEmpty()) {
      inputs.values().forEach(it -> digests.add(digest(it)));
      collectInputs(RUNS.PARENT.in(inputs.keySet()), digests);
    }
  }

  private static String digest(String inputs) {
    return Digests.of(Json.canonical(Json.MAPPER.readTree(inputs)));
  }
}
