package dev.reeve.cli.demo;

import java.util.List;
import java.util.Map;

/** What the demo's model says. It is fixed, but claims no success that the tools did not report. */
final class Script {
  static final String TASK = "Fix the failing test, then publish a release.";

  /** An answer, which ends the turn if its tool is empty. */
  record Step(String text, String tool, Map<String, String> arguments) {}

  private Script() {}

  /** The answer that follows these tool results. */
  static Step next(List<String> results) {
    return switch (results.size()) {
      case 0 -> shell("I will run the tests first.", "sh test.sh");
      case 1 ->
          new Step(
              "The discount is wrong. I will read the code.",
              "read_file",
              Map.of("path", "total.sh"));
      case 2 ->
          new Step(
              "It subtracts the percentage as if it were cents.",
              "edit_file",
              Map.of(
                  "path", "total.sh",
                  "old_text", "subtotal - $3",
                  "new_text", "subtotal - subtotal * $3 / 100"));
      case 3 -> shell("Now the tests again.", "sh test.sh");
      case 4 ->
          results.getLast().contains("ok    4 at 250 less 10%")
              ? shell("They pass, so I will publish the release.", "sh release.sh")
              : finish("The tests still do not pass, so I published nothing.");
      default ->
          finish(
              "I fixed the discount in total.sh and the tests pass. "
                  + (results.getLast().contains("Published.")
                      ? "The release is published."
                      : "The release was not published."));
    };
  }

  private static Step shell(String text, String command) {
    return new Step(text, "shell", Map.of("command", command));
  }

  private static Step finish(String text) {
    return new Step(text, "", Map.of());
  }
}
