package dev.reeve.automation.step;

import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.RunStepsRecord;
import dev.reeve.record.journal.ToolCall;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** What the session of a step is to do. */
record Assignment(Step step, RunStepsRecord row) {
  JsonNode task() {
    return Json.MAPPER.readTree(row.getTask());
  }

  boolean isWanted() {
    return StepStatus.of(row) == StepStatus.RUNNING && !row.getOverdue();
  }

  /** Policy takes this for the user's words, so a command's data stays out of it. */
  String message() {
    Work work = step.work();
    return switch (work.kind()) {
      case RUN -> "Run this command:\n" + work.target();
      case TOOL -> "Call " + work.target() + ".";
      // PostgreSQL stores no NUL, which a webhook's payload may well hold.
      default -> Template.textOf(task()).replace('\0', '\uFFFD');
    };
  }

  /** A command's variables. */
  Map<String, String> environment() {
    Map<String, String> environment = new LinkedHashMap<>();
    if (step.work().kind() == Work.Kind.RUN) {
      task()
          .forEachEntry(
              (name, value) -> environment.put(name, value.isNull() ? "" : Template.textOf(value)));
    }
    return environment;
  }

  /**
   * The values reach a command as variables. They also stand above it, each as one line of JSON in
   * a comment, so that a person sees what they approve, and other values get another card.
   */
  ToolCall call() {
    if (step.work().kind() == Work.Kind.TOOL) {
      return new ToolCall("step", step.work().target(), row.getTask());
    }
    var command = new StringBuilder();
    environment()
        .forEach((name, value) -> command.append("# " + name + "=" + Json.write(value) + "\n"));
    return new ToolCall(
        "step", "shell", Json.write(Map.of("command", command + step.work().target())));
  }
}
