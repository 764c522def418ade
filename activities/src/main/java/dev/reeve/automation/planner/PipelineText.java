package dev.reeve.automation.planner;

import static java.util.Objects.requireNonNull;

import dev.reeve.automation.step.Template;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** A finished blueprint as a scenario's YAML: for each task its approval, turn and checks. */
final class PipelineText {
  private final Blueprint plan;
  private final Map<String, Object> steps = new LinkedHashMap<>();

  private PipelineText(Blueprint plan) {
    this.plan = plan;
  }

  static String of(Blueprint plan, Plans.Goal goal) {
    var text = new PipelineText(plan);
    new Graph(plan.tasks()).waves().forEach(wave -> wave.forEach(text::add));
    Map<String, Object> scenario = new LinkedHashMap<>();
    scenario.put("description", requireNonNull(plan.objective()));
    if (goal.project() != null) {
      scenario.put("project", goal.project());
      scenario.put("worktree", goal.worktree());
    }
    scenario.put("steps", text.steps);
    var style = new DumperOptions();
    style.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    style.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    style.setSplitLines(false);
    return new Yaml(style).dump(scenario);
  }

  private void add(Task task) {
    List<String> needs =
        plan.tasks().stream()
            .filter(other -> task.needs().contains(other.id()))
            .flatMap(other -> Stream.concat(Stream.of(other.id()), checksOf(other).stream()))
            .toList();
    if (task.approval()) {
      String gate = task.id() + "-approval";
      step(gate, needs)
          .put(
              "approval",
              Template.literal(
                  "Start %s: %s\n\n%s\n\nRisk: %s"
                      .formatted(task.id(), task.title(), task.instructions(), task.riskReason())));
      needs = Stream.concat(needs.stream(), Stream.of(gate)).toList();
    }
    Map<String, Object> turn = step(task.id(), needs);
    turn.put("description", task.title());
    turn.put("role", requireNonNull(task.role()));
    turn.put("prompt", prompt(task));
    Map<String, Object> outputs = new LinkedHashMap<>();
    task.outputs()
        .forEach(
            output -> outputs.put("file-" + (outputs.size() + 1), Map.of("file", output.file())));
    if (!outputs.isEmpty()) {
      turn.put("outputs", outputs);
    }
    String before = task.id();
    List<String> checks = checksOf(task);
    for (int i = 0; i < checks.size(); i++) {
      Map<String, Object> check = step(checks.get(i), List.of(before));
      check.put("role", requireNonNull(task.role()));
      check.put("run", task.commands().get(i));
      before = checks.get(i);
    }
  }

  private Map<String, Object> step(String name, List<String> needs) {
    Map<String, Object> step = new LinkedHashMap<>();
    if (!needs.isEmpty()) {
      // A copy, or YAML would write a list that two steps share as an alias.
      step.put("needs", new ArrayList<>(needs));
    }
    steps.put(name, step);
    return step;
  }

  private String prompt(Task task) {
    List<String> lines = new ArrayList<>();
    lines.add("You do one task of a plan with this objective: " + plan.objective());
    plan.assumptions().forEach(assumption -> lines.add("The plan assumes: " + assumption));
    plan.excluded().forEach(excluded -> lines.add("The plan leaves out: " + excluded));
    lines.add("\nYour task: " + task.title() + "\n" + task.instructions() + "\n");
    task.outputs().forEach(file -> lines.add("Hand in " + file.file() + ": " + file.description()));
    task.checks().forEach(check -> lines.add("It is done when: " + check.criterion()));
    task.commands().forEach(command -> lines.add("This must then exit with 0: " + command));
    var prompt = new StringBuilder(Template.literal(String.join("\n", lines)).strip());
    task.needs()
        .forEach(need ->
            prompt.append("\n\nThe report of %s:\n${{ steps['%<s'].text }}".formatted(need)));
    return prompt.toString();
  }

  private static List<String> checksOf(Task task) {
    return IntStream.rangeClosed(1, task.commands().size())
        .mapToObj(number -> task.id() + "-check-" + number)
        .toList();
  }
}
