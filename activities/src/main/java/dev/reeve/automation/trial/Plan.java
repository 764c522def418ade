package dev.reeve.automation.trial;

import static java.util.Objects.requireNonNull;

import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.ComparisonsRecord;
import dev.reeve.record.budget.Limits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a comparison keeps from its start, so that no later edit reaches it.
 *
 * @param skill whose loading is watched
 * @param parallel how many pairs work at once
 */
record Plan(
    Comparison.Kind kind,
    String name,
    @Nullable String project,
    @Nullable String incumbent,
    String candidate,
    @Nullable String runtime,
    @Nullable Skill skill,
    Thresholds thresholds,
    Limits eachTrial,
    Limits allTrials,
    int parallel,
    List<Task> tasks) {
  /** A skill, with a line that only its text has. */
  record Skill(String name, String mark) {}

  static Plan of(ComparisonsRecord row) {
    return Json.read(row.getPlan(), Plan.class);
  }

  int pairs() {
    return tasks.size() * thresholds.replicates();
  }

  /** Every task has its first pair before any has its second. */
  Task task(int pair) {
    return tasks.get(pair % tasks.size());
  }

  List<Side> sides() {
    return incumbent == null ? List.of(Side.CANDIDATE) : List.of(Side.values());
  }

  String revision(Side side) {
    return side == Side.CANDIDATE ? candidate : requireNonNull(incumbent);
  }
}
