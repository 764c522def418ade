package dev.reeve.automation.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.automation.scenario.Scenario;
import dev.reeve.automation.step.Scope;
import dev.reeve.base.json.Json;
import dev.reeve.base.schema.JsonSchema;
import dev.reeve.record.action.Capability;
import dev.reeve.workflows.plan.Stage;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PlannerPropertiesTest {
  private static final Roster ROSTER =
      new Roster(
          List.of(new Roster.Member("reader", "", List.of(Capability.READ_FILES), List.of())));
  private static final Blueprint THREE = planOf(3, "Do it");

  @Property(seed = "1", tries = 200)
  void coverageNamesExactlyTheMissingAndTheInvented(
      @ForAll Set<@IntRange(min = 1, max = 5) Integer> given) {
    JsonNode answer = tasks(given.stream().map(n -> Map.of("id", "task-" + n)).toList());

    List<String> faults = Faults.of(Stage.OUTPUTS, answer, THREE, ROSTER);

    for (int n = 1; n <= 5; n++) {
      String id = "task-" + n;
      boolean wrong = given.contains(n) == n > 3;
      assertThat(faults.stream().filter(fault -> fault.contains(id)))
          .hasSize(wrong ? 1 : 0)
          .allMatch(fault -> fault.startsWith(THREE.ids().contains(id) ? "Missing" : "Invented"));
    }
    assertThat(THREE.with(Stage.OUTPUTS, answer).ids()).isEqualTo(THREE.ids());
  }

  @Property(seed = "2", tries = 300)
  void anOrderHasWavesOfAllItsTasksOrARealCycle(
      @ForAll @Size(5) List<@Size(max = 2) Set<@IntRange(min = 1, max = 5) Integer>> needs) {
    JsonNode answer =
        tasks(
            IntStream.range(0, 5)
                .mapToObj(i ->
                    Map.of(
                        "id",
                        "task-" + (i + 1),
                        "needs",
                        needs.get(i).stream().map(n -> "task-" + n).toList()))
                .toList());
    Blueprint plan = planOf(5, "Do it").with(Stage.ORDER, answer);
    var graph = new Graph(plan.tasks());

    List<String> order = graph.waves().stream().flatMap(List::stream).map(Task::id).toList();
    assertThat(graph.cycle().isPresent()).isEqualTo(order.size() < 5);
    List<String> cycle = graph.cycle().orElse(List.of());
    for (Task task : plan.tasks()) {
      if (order.contains(task.id())) {
        assertThat(order.subList(0, order.indexOf(task.id()))).containsAll(task.needs());
      } else if (cycle.contains(task.id())) {
        assertThat(task.needs()).contains(cycle.get(cycle.indexOf(task.id()) + 1));
      }
    }
  }

  @Property(seed = "3", tries = 150)
  void aModelsWordsReachTheAgentUnchangedAndPoseAsNoLineOfTheCard(
      @ForAll
          @StringLength(max = 30)
          @Chars({'$', '{', '}', '\n', ' ', ':', '#', '\'', '"', '\0', 'é'})
          String words) {
    String instructions = "a" + words + "${{ 1 }}z";
    Blueprint plan =
        planOf(1, instructions)
            .with(Stage.ROLES, tasks(List.of(Map.of("id", "task-1", "role", "r"))));

    var goal = new Plans.Goal("Go", "app", true, "r", null, null);
    Scenario scenario = Scenario.parse("plan", PipelineText.of(plan, goal));

    assertThat(scenario.steps().get("task-1").work().task().fill(Scope.of(Map.of())).asString())
        .contains(instructions);
    assertThat(scenario.worktree()).isTrue();
    assertThat(Picture.of("p", goal, plan).lines().filter(line -> line.endsWith("z")))
        .singleElement()
        .asString()
        .startsWith("  Do: a");
  }

  @Test
  void cyclesUnknownRolesAndUngrantedCapabilitiesAreNamed() {
    Blueprint one = planOf(1, "Do it");
    JsonNode shell = only("capabilities", List.of("start_process"));

    assertThat(Faults.of(Stage.ORDER, only("needs", List.of("task-1", "task-9")), one, ROSTER))
        .containsExactly(
            "task-1 needs invented task ids: task-9.", "A cycle: task-1 needs task-1.");
    assertThat(Faults.of(Stage.CAPABILITIES, shell, one, ROSTER))
        .containsExactly("task-1 needs start_process, and no role is granted all of that.");
    assertThat(Faults.of(Stage.ROLES, only("role", "root"), one, ROSTER))
        .containsExactly("task-1 has the unknown role root. The roles are reader.");
    JsonNode reader = only("role", "reader");
    JsonNode command = only("checks", List.of(Map.of("criterion", "Built", "command", "make")));
    assertThat(Faults.of(Stage.ROLES, reader, one.with(Stage.CAPABILITIES, shell), ROSTER))
        .containsExactly("task-1 needs start_process, which the role reader is not granted.")
        .isEqualTo(Faults.of(Stage.CHECKS, command, one.with(Stage.ROLES, reader), ROSTER));
  }

  @Test
  void theReviewsSchemaHasNoWayToAddOrDeleteATask() {
    var schema = new JsonSchema(Hop.of(Stage.REVIEW, THREE).schema());
    String review =
        "{\"concerns\": [], \"rewordings\": [{\"id\": \"%s\", \"instructions\": \"x\"%s}]%s}";

    JsonNode valid = Json.MAPPER.readTree(review.formatted("task-3", "", ""));
    assertThat(schema.problems(valid)).isEmpty();
    assertThat(THREE.with(Stage.REVIEW, valid).tasks())
        .map(Task::instructions)
        .containsExactly("Do it", "Do it", "x");
    assertThat(
            List.of(
                review.formatted("task-4", "", ""),
                review.formatted("task-3", ", \"role\": \"root\"", ""),
                review.formatted("task-3", "", ", \"tasks\": []")))
        .noneMatch(answer -> schema.problems(Json.MAPPER.readTree(answer)).isEmpty());
  }

  private static Blueprint planOf(int count, String instructions) {
    return Blueprint.EMPTY
        .with(Stage.CLARIFY, Json.MAPPER.valueToTree(Map.of("objective", "Go")))
        .with(
            Stage.DECOMPOSE,
            tasks(
                IntStream.rangeClosed(1, count)
                    .mapToObj(
                        n -> Map.of("id", "task-" + n, "title", "T", "instructions", instructions))
                    .toList()));
  }

  private static JsonNode only(String field, Object value) {
    return tasks(List.of(Map.of("id", "task-1", field, value)));
  }

  private static JsonNode tasks(List<?> entries) {
    return Json.MAPPER.valueToTree(Map.of("tasks", entries));
  }
}
