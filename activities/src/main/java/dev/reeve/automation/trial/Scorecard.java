package dev.reeve.automation.trial;

import static dev.reeve.migrations.jooq.Tables.TRIALS;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.reeve.base.db.Words;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.ComparisonsRecord;
import dev.reeve.migrations.jooq.tables.records.TrialsRecord;
import dev.reeve.record.journal.Usage;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jooq.DSLContext;

/**
 * A comparison with its evidence so far. It is for people, since a trial's detail may show a check.
 *
 * @param trials how many are planned
 * @param usage of the finished trials
 * @param pairs those that have a result on either side
 */
public record Scorecard(
    @JsonUnwrapped Comparison comparison,
    Thresholds policy,
    int trials,
    int finished,
    Usage usage,
    Tally tally,
    List<Task> tasks,
    List<Pair> pairs) {

  static Scorecard of(DSLContext sql, ComparisonsRecord row) {
    Plan plan = Plan.of(row);
    Map<Integer, Map<Side, Trial>> results = new TreeMap<>();
    for (TrialsRecord trial :
        sql.fetch(TRIALS, TRIALS.COMPARISON_ID.eq(row.getId()), TRIALS.RESULT.isNotNull())) {
      results
          .computeIfAbsent(trial.getPair(), _ -> new EnumMap<>(Side.class))
          .put(Words.to(Side.class, trial.getSide()), Json.read(trial.getResult(), Trial.class));
    }
    List<Trial> finished = results.values().stream().flatMap(it -> it.values().stream()).toList();
    List<Pair> pairs =
        results.entrySet().stream()
            .map(it ->
                Pair.of(
                    plan,
                    it.getKey(),
                    it.getValue().get(Side.INCUMBENT),
                    it.getValue().get(Side.CANDIDATE)))
            .toList();
    return new Scorecard(
        Comparison.of(row),
        plan.thresholds(),
        plan.pairs() * plan.sides().size(),
        finished.size(),
        finished.stream().map(Trial::usage).reduce(Usage.NONE, Usage::plus),
        Tally.of(plan, pairs),
        plan.tasks(),
        pairs);
  }
}
