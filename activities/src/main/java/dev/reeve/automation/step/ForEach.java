package dev.reeve.automation.step;

import static dev.reeve.migrations.jooq.Tables.RUN_STEPS;

import dev.reeve.base.db.Words;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.RunStepsRecord;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import tools.jackson.databind.JsonNode;

/**
 * One visit of a step with a for-each. The step's own row holds the list, and counts the items that
 * have begun as its attempts. After an item has failed no more begin.
 */
final class ForEach {
  private static final int LARGEST_RESULTS = 32 << 20;

  private final Steps steps;
  private final HeldRun run;
  private final Step step;
  private final RunStepsRecord whole;
  private final JsonNode list;

  ForEach(Steps steps, HeldRun run, Step step, RunStepsRecord whole) {
    this.steps = steps;
    this.run = run;
    this.step = step;
    this.whole = whole;
    list = Json.MAPPER.readTree(whole.getTask());
  }

  void advance() {
    int open = 0;
    for (RunStepsRecord item : items(RUN_STEPS.ENDED_AT.isNull())) {
      steps.advance(run, step, item);
      open += StepStatus.of(item).hasEnded() ? 0 : 1;
    }
    Optional<RunStepsRecord> failed = items(is(StepStatus.FAILED)).stream().findFirst();
    while (failed.isEmpty() && open < step.parallel() && whole.getAttempt() < list.size()) {
      RunStepsRecord item = begin(whole.getAttempt());
      whole.setAttempt(whole.getAttempt() + 1);
      open += StepStatus.of(item).hasEnded() ? 0 : 1;
      failed = Optional.of(item).filter(_ -> StepStatus.of(item) == StepStatus.FAILED);
    }
    if (open > 0) {
      whole.update();
    } else {
      steps.end(run, whole, failed.map(ForEach::failure).orElseGet(this::success));
    }
  }

  /** The items that succeeded stay as they are. */
  void reopen() {
    for (RunStepsRecord item : items(is(StepStatus.FAILED).or(is(StepStatus.STOPPED)))) {
      if (item.getTask() == null) {
        var _ = begin(item.getItem());
      } else {
        steps.reopen(run, step, item);
      }
    }
  }

  private RunStepsRecord begin(int index) {
    RunStepsRecord item = run.visit(step.name(), index);
    steps.begin(
        run,
        step,
        item,
        run.scope().with("item", list.get(index)).with("index", Json.MAPPER.valueToTree(index)));
    return item;
  }

  private Ending success() {
    BigDecimal size =
        run.sql()
            .select(DSL.sum(DSL.octetLength(RUN_STEPS.RESULT)))
            .from(RUN_STEPS)
            .where(begun())
            .fetchSingle()
            .value1();
    if (size != null && size.longValue() > LARGEST_RESULTS) {
      return Ending.failed(
          "value_too_large", "The results of a for-each are at most 32 MiB together.");
    }
    return Ending.succeeded()
        .with(
            "items",
            Json.MAPPER
                .createArrayNode()
                .addAll(
                    items(DSL.noCondition()).stream().<JsonNode>map(HeldRun::resultOf).toList()));
  }

  private static Ending failure(RunStepsRecord item) {
    return Ending.failed(
        item.getErrorCode(),
        "Item " + item.getItem() + ": " + HeldRun.resultOf(item).path("error").asString(""));
  }

  private List<RunStepsRecord> items(Condition which) {
    return run.sql().selectFrom(RUN_STEPS).where(begun(), which).orderBy(RUN_STEPS.ITEM).fetch();
  }

  private Condition begun() {
    return DSL.and(
        run.mine(),
        RUN_STEPS.STEP.eq(step.name()),
        RUN_STEPS.ITEM.between(0, whole.getAttempt() - 1));
  }

  private static Condition is(StepStatus status) {
    return RUN_STEPS.STATUS.eq(Words.of(status));
  }
}
