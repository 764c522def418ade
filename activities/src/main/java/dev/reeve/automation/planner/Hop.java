package dev.reeve.automation.planner;

import dev.reeve.base.db.Words;
import dev.reeve.base.json.Json;
import dev.reeve.record.action.Capability;
import dev.reeve.workflows.plan.Stage;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What one hop asks of the model, and the shape of its answer. */
record Hop(String instructions, JsonNode schema) {
  static final int MOST_TASKS = 40;

  private static final int LONGEST_LINE = 300;
  private static final int LONGEST_INSTRUCTIONS = 4_000;
  private static final int MOST_ITEMS = 10;

  static Hop of(Stage stage, Blueprint plan) {
    return switch (stage) {
      case CLARIFY ->
          new Hop(
              """
              Restate the goal as an objective whose end can be recognised, and list what you \
              assume. It is simple if one agent can do it in one or two sittings at little risk. \
              Add a question only if no reasonable assumption would do, and the notes do not \
              answer it: a person is then interrupted.\
              """,
              object()
                  .with("objective", text(1_000))
                  .with("simple", type("boolean"))
                  .with("assumptions", lines())
                  .maybe("question", text(1_000))
                  .schema());
      case SCOPE ->
          new Hop(
              "Say what the work includes, and what it leaves out that might be expected.",
              object().with("included", lines()).with("excluded", lines()).schema());
      case DECOMPOSE ->
          new Hop(
              """
              Split the work into as few tasks as will do, with the ids task-1, task-2 and so on. \
              Each goes to a new agent, which knows the objective, its own instructions and the \
              reports of the tasks that it needs. Approvals and checks are added later, and are \
              not tasks.\
              """,
              object()
                  .with(
                      "tasks",
                      list(
                              object()
                                  .with("id", text(8).put("pattern", "^task-[1-9][0-9]?$"))
                                  .with("title", text(100))
                                  .with("instructions", text(LONGEST_INSTRUCTIONS))
                                  .schema(),
                              MOST_TASKS)
                          .put("minItems", 1))
                  .schema());
      case ORDER ->
          forEachTask(
              """
              Name the tasks that each one needs to have finished. The others may run beside it in \
              the same directory, so two that write the same files must follow one another.\
              """,
              entry().with("needs", list(type("string"), MOST_TASKS)));
      case CAPABILITIES ->
          forEachTask(
              "Name the capabilities that each task needs. One role must have all of them.",
              entry()
                  .with(
                      "capabilities",
                      list(oneOf(wordsOf(Capability.values())), Capability.values().length)));
      case ROLES ->
          forEachTask(
              "Give each task to the role that suits it best, of those that have its capabilities.",
              entry().with("role", text(64)));
      case OUTPUTS ->
          forEachTask(
              """
              Name the files, if any, that each task must hand in for a person or a later task to \
              read, such as a report. Changes to the project are not outputs.\
              """,
              entry()
                  .with(
                      "outputs",
                      list(
                          object()
                              .with("file", text(64).put("pattern", "^\\w[\\w.-]*$"))
                              .with("description", text(LONGEST_LINE))
                              .schema(),
                          MOST_ITEMS)));
      case CHECKS ->
          forEachTask(
              """
              Say what must hold when each task is done. Add a shell command only where you are \
              sure that it exists, and that it exits with 0 exactly when the criterion holds. It \
              is run in the project after the task, under the task's role, which needs \
              start_process for that. If it fails, so does the plan.\
              """,
              entry()
                  .with(
                      "checks",
                      list(
                          object()
                              .with("criterion", text(LONGEST_LINE))
                              .maybe("command", text(1_000))
                              .schema(),
                          MOST_ITEMS)));
      case RISK ->
          forEachTask(
              """
              Rate each task's risk, and say whether a person should approve before it starts. \
              High means that it publishes, spends money or cannot be undone, and always needs \
              approval.\
              """,
              entry()
                  .with("risk", oneOf(wordsOf(Task.Risk.values())))
                  .with("riskReason", text(LONGEST_LINE))
                  .with("approval", type("boolean")));
      case BUDGET ->
          forEachTask(
              """
              Estimate how many model calls each task takes, and their tokens in total. Each call \
              sends the whole conversation so far, from about 3,000 tokens for the first.\
              """,
              entry()
                  .with(
                      "estimate",
                      object()
                          .with("calls", count(10_000))
                          .with("inputTokens", count(1_000_000_000))
                          .with("outputTokens", count(100_000_000))
                          .schema()));
      case REVIEW ->
          new Hop(
              """
              Review the finished blueprint against the goal. List your concerns, if any, for the \
              person who will approve it: that is the place for a task which is missing or \
              needless. You may reword the instructions of a task.\
              """,
              object()
                  .with("concerns", lines())
                  .with(
                      "rewordings",
                      list(
                          object()
                              .with("id", oneOf(plan.ids()))
                              .with("instructions", text(LONGEST_INSTRUCTIONS))
                              .schema(),
                          MOST_TASKS))
                  .schema());
      case APPROVAL, RUN -> throw new IllegalArgumentException(stage + " calls no model");
    };
  }

  /** The ids are left to the coverage check, which can name those that are wrong. */
  private static Hop forEachTask(String instructions, Shape entry) {
    return new Hop(
        instructions + " Give exactly one entry for every task of the blueprint.",
        object().with("tasks", list(entry.schema(), 2 * MOST_TASKS)).schema());
  }

  /** An object that has no properties but those named. */
  private record Shape(ObjectNode schema) {
    Shape with(String name, JsonNode value) {
      schema.withArrayProperty("required").add(name);
      schema.withObjectProperty("properties").set(name, value);
      return this;
    }

    Shape maybe(String name, ObjectNode text) {
      text.putArray("type").add("string").add("null");
      schema.withObjectProperty("properties").set(name, text);
      return this;
    }
  }

  private static Shape object() {
    return new Shape(type("object").put("additionalProperties", false));
  }

  private static Shape entry() {
    return object().with("id", text(64));
  }

  private static ObjectNode lines() {
    return list(text(LONGEST_LINE), MOST_ITEMS);
  }

  private static ObjectNode list(JsonNode item, int most) {
    return type("array").put("maxItems", most).set("items", item);
  }

  private static ObjectNode text(int longest) {
    return type("string").put("pattern", "\\S").put("maxLength", longest);
  }

  private static ObjectNode count(long most) {
    return type("integer").put("minimum", 1).put("maximum", most);
  }

  private static JsonNode oneOf(List<String> words) {
    return Json.MAPPER.valueToTree(Map.of("enum", words));
  }

  private static List<String> wordsOf(Enum<?>[] constants) {
    return Stream.of(constants).map(Words::of).toList();
  }

  private static ObjectNode type(String name) {
    return Json.MAPPER.createObjectNode().put("type", name);
  }
}
