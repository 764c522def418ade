package dev.reeve.automation.planner;

import dev.reeve.base.db.Words;
import dev.reeve.base.json.Json;
import dev.reeve.record.journal.Event;
import dev.reeve.workflows.plan.Stage;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Where a plan stands: the fold of its journal's {@code plan.advanced} events.
 *
 * @param step how many there are
 * @param done the hops of this round that have been answered
 * @param asking whether the blueprint's question is still to be answered
 * @param notes what people have said, oldest first
 * @param sentBack the tasks of the round before
 */
record Draft(
    int step,
    Stage stage,
    List<Stage> done,
    Blueprint blueprint,
    boolean asking,
    List<String> notes,
    @Nullable List<Task> sentBack) {
  static final Draft NEW =
      new Draft(0, Stage.CLARIFY, List.of(), Blueprint.EMPTY, false, List.of(), null);

  private static final String TOLD = "told";
  private static final String SENT_BACK = "sent_back";

  static Event.PlanAdvanced answered(Stage stage, JsonNode answer) {
    return new Event.PlanAdvanced(Words.of(stage), answer);
  }

  static Event.PlanAdvanced told(String words) {
    return new Event.PlanAdvanced(TOLD, Json.MAPPER.valueToTree(words));
  }

  static Event.PlanAdvanced sentBack(String comment) {
    return new Event.PlanAdvanced(SENT_BACK, Json.MAPPER.valueToTree(comment));
  }

  Draft after(Event.PlanAdvanced event) {
    return switch (event.step()) {
      case TOLD ->
          new Draft(
              step + 1,
              asking ? following(blueprint) : stage,
              done,
              blueprint,
              false,
              plus(notes, event.data().asString()),
              sentBack);
      case SENT_BACK ->
          new Draft(
              step + 1,
              Stage.CLARIFY,
              List.of(),
              Blueprint.EMPTY,
              false,
              plus(notes, "A plan was sent back with this comment: " + event.data().asString()),
              blueprint.tasks());
      default -> {
        Blueprint merged = blueprint.with(stage, event.data());
        boolean asks = stage == Stage.CLARIFY && merged.question() != null;
        yield new Draft(
            step + 1,
            asks ? stage : following(merged),
            stage == Stage.APPROVAL ? done : plus(done, stage),
            merged,
            asks,
            notes,
            sentBack);
      }
    };
  }

  private Stage following(Blueprint plan) {
    return Stream.of(Stage.values())
        .filter(later -> later.compareTo(stage) > 0 && !plan.skips(later))
        .findFirst()
        .orElseThrow();
  }

  private static <T> List<T> plus(List<T> items, T last) {
    return Stream.concat(items.stream(), Stream.of(last)).toList();
  }
}
