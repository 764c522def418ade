package dev.reeve.automation.trial;

import dev.reeve.base.config.TextFile;
import dev.reeve.base.config.YamlValue;
import dev.reeve.record.budget.Limits;
import dev.reeve.record.journal.Usage;
import java.util.List;
import java.util.Map;

/** Plans and results, made by hand. */
final class Pairs {
  static final Trial.Route ROUTE = new Trial.Route("role", "native:router/model", null, null, null);
  static final Trial.Conditions CONDITIONS =
      new Trial.Conditions("fixture", "environment", List.of("image"), Map.of("role", "budget"));
  static final Trial PASS = trial(Trial.Outcome.PASSED, 1_000, 1_000);
  static final Trial FAIL = trial(Trial.Outcome.FAILED, 1_000, 1_000);

  private Pairs() {}

  static Trial trial(Trial.Outcome outcome, long tokens, long millis) {
    return new Trial(
        "run",
        outcome,
        false,
        false,
        CONDITIONS,
        List.of(ROUTE),
        new Usage(1, tokens, 0, 0, 0, 0, 1),
        millis,
        null);
  }

  static Task task(String name, boolean guarded) {
    return new Task(name, "", "", guarded, null);
  }

  static Plan plan(Comparison.Kind kind, Thresholds thresholds, List<Task> tasks) {
    return new Plan(
        kind,
        "name",
        null,
        "old",
        "new",
        null,
        null,
        thresholds,
        Limits.NONE,
        Limits.NONE,
        1,
        tasks);
  }

  /** The thresholds of a manifest that states none. */
  static Manifest blank() {
    return Manifest.ofScenario(YamlValue.parse(new TextFile("blank", "invalid_benchmark"), ""));
  }
}
