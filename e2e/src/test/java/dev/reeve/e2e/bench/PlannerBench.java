package dev.reeve.e2e.bench;

import static dev.reeve.e2e.bench.Goal.NONE;
import static dev.reeve.e2e.bench.Measure.pause;
import static dev.reeve.e2e.bench.Measure.sizes;
import static dev.reeve.e2e.bench.Measure.typical;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.orchestration.Planning;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Api;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.node.ObjectNode;

/** From a goal to its card, through all eleven hops, with an instant model. */
@Order(6)
@ExtendWith(Stand.Shared.class)
final class PlannerBench {
  @Test
  void run(Stand stand) {
    stand.warmUp();
    String worker = stand.role(Stand.WIDE);
    for (int tasks : sizes(4, 4)) {
      Script model = stand.reeve.provider().script(prompt -> answer(prompt, worker, tasks));
      String planner = stand.reeve.role("chat", model);
      stand
          .table
          .at(tasks, "tasks")
          .millis(
              "From a goal to its plan's card",
              typical(3, () -> plan(stand.reeve.api(), planner, tasks)),
              NONE);
    }
  }

  private static void plan(Api api, String role, int tasks) {
    var goal = Map.of("goal", "Ship the widget.", "role", role);
    String path = "/plans/" + api.post("/plans", goal).expect(202).text("id");
    Json plan = api.get(path).expect(200);
    while (plan.text("status").equals("planning")) {
      pause(20);
      plan = api.get(path).expect(200);
    }
    assertThat(plan.text("stage")).as("%s", plan).isEqualTo("approval");
    assertThat(plan.list("details/blueprint/tasks")).hasSize(tasks);
    api.post(path + "/stop", "").expect(200);
  }

  /** The tests' good answer, with a chain of copies of its first task. */
  private static Reply answer(Prompt prompt, String role, int count) {
    Json good = Json.parse(Planning.good(prompt, role).text());
    if (!good.has("tasks")) {
      return Reply.say(good.toString());
    }
    List<ObjectNode> tasks = new ArrayList<>();
    for (int number = 1; number <= count; number++) {
      ObjectNode task = ((ObjectNode) good.at("tasks/0").node()).deepCopy();
      if (task.has("needs") && number > 1) {
        task.putArray("needs").add("task-" + (number - 1));
      }
      tasks.add(task.put("id", "task-" + number));
    }
    return Reply.say(Json.write(Map.of("tasks", tasks)));
  }
}
