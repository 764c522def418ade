package dev.reeve.automation.planner;

import dev.reeve.base.db.Words;
import dev.reeve.base.text.Hidden;
import java.util.ArrayList;
import java.util.List;

/** A plan as text: its graph, its cost, and then all that each task is told. */
final class Picture {
  private final List<String> lines = new ArrayList<>();

  private Picture() {}

  static String of(String id, Plans.Goal goal, Blueprint plan) {
    var picture = new Picture();
    picture.fact("Plan " + id, plan.objective() == null ? goal.text() : plan.objective());
    picture.fact(
        goal.worktree() ? "In a worktree of" : "In",
        goal.project() == null ? "a scratch workspace" : goal.project());
    picture.graph(plan);
    picture.lines.add("");
    picture.fact("Estimated cost", Cost.of(plan.tasks()).inWords());
    plan.concerns().forEach(concern -> picture.fact("Concern", concern));
    plan.assumptions().forEach(assumption -> picture.fact("Assumes", assumption));
    plan.excluded().forEach(excluded -> picture.fact("Leaves out", excluded));
    plan.tasks().forEach(picture::task);
    return String.join("\n", picture.lines);
  }

  private void graph(Blueprint plan) {
    int number = 0;
    for (List<Task> wave : new Graph(plan.tasks()).waves()) {
      lines.add(number++ == 0 ? "" : "▼");
      for (int i = 0; i < wave.size(); i++) {
        Task task = wave.get(i);
        String joint = wave.size() == 1 ? "●" : i == 0 ? "┌" : i == wave.size() - 1 ? "└" : "├";
        lines.add(
            joint
                + " "
                + task.id()
                + (task.needs().isEmpty() ? "" : " ← " + String.join(", ", task.needs()))
                + (task.approval() ? " (asks first)" : "")
                + ": "
                + oneLine(task.title()));
      }
    }
  }

  private void task(Task task) {
    lines.add("");
    fact(task.id(), task.title());
    fact("  Do", task.instructions());
    if (task.role() != null) {
      fact("  Role", task.role());
    }
    if (!task.capabilities().isEmpty()) {
      fact("  Uses", String.join(", ", task.capabilities().stream().map(Words::of).toList()));
    }
    task.outputs().forEach(file -> fact("  Output", file.file() + ": " + file.description()));
    task.checks().forEach(check -> fact("  Check", check.criterion()));
    task.commands().forEach(command -> fact("  Then runs", command));
    if (task.risk() != null) {
      fact("  Risk", Words.of(task.risk()) + ". " + task.riskReason());
    }
    if (task.estimate() != null) {
      fact("  Cost", Cost.of(List.of(task)).inWords());
    }
  }

  private void fact(String label, String text) {
    lines.add(label + ": " + oneLine(text));
  }

  /** So that no model's words can pose as another line. */
  private static String oneLine(String text) {
    return Hidden.spelledOut(text).replace("\n", " ↵ ");
  }
}
