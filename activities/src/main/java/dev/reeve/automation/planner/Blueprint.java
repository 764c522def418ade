package dev.reeve.automation.planner;

import static java.util.Objects.requireNonNullElse;

import dev.reeve.base.json.Json;
import dev.reeve.workflows.plan.Stage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the hops have made of a goal so far.
 *
 * @param objective the goal, restated
 * @param question what the first hop wants to know from a person
 * @param concerns those of the final review
 */
public record Blueprint(
    @Nullable String objective,
    boolean simple,
    List<String> assumptions,
    @Nullable String question,
    List<String> included,
    List<String> excluded,
    List<Task> tasks,
    List<String> concerns) {
  static final Blueprint EMPTY = Json.read("{}", Blueprint.class);

  public Blueprint {
    assumptions = requireNonNullElse(assumptions, List.of());
    included = requireNonNullElse(included, List.of());
    excluded = requireNonNullElse(excluded, List.of());
    tasks = requireNonNullElse(tasks, List.of());
    concerns = requireNonNullElse(concerns, List.of());
  }

  /** Only the decomposition makes tasks. Any other answer changes those that are there. */
  Blueprint with(Stage hop, JsonNode answer) {
    ObjectNode merged = Json.MAPPER.valueToTree(this);
    Map<String, ObjectNode> byId = new HashMap<>();
    merged.path("tasks").forEach(task -> byId.put(task.path("id").asString(), (ObjectNode) task));
    answer.forEachEntry((name, value) -> {
      if (hop != Stage.DECOMPOSE && (name.equals("tasks") || name.equals("rewordings"))) {
        for (JsonNode change : value) {
          byId.computeIfPresent(
              change.path("id").asString(), (_, task) -> task.setAll((ObjectNode) change));
        }
      } else {
        merged.set(name, value);
      }
    });
    return Json.MAPPER.treeToValue(merged, Blueprint.class);
  }

  List<String> ids() {
    return tasks.stream().map(Task::id).toList();
  }

  /** Whether this plan can do without the stage. */
  boolean skips(Stage stage) {
    return switch (stage) {
      case SCOPE, OUTPUTS, CHECKS, REVIEW -> simple;
      case ORDER -> tasks.size() == 1;
      case CLARIFY, DECOMPOSE, CAPABILITIES, ROLES, RISK, BUDGET, APPROVAL, RUN -> false;
    };
  }
}
