package dev.reeve.automation.trial;

import static java.util.Objects.requireNonNullElse;

import dev.reeve.base.config.YamlValue;
import dev.reeve.record.budget.Budget;
import dev.reeve.record.budget.Limits;
import dev.reeve.resource.brain.LimitsReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One YAML file of tasks, thresholds and budgets. What it leaves out has its default. */
final class Manifest {
  /** The sign test's terms would underflow far past this. */
  static final int MOST_PAIRS = 500;

  static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");

  private static final int USUAL_INPUTS = 15;
  private static final Limits EACH_TRIAL =
      new Limits(100, 5_000_000, 2_000_000, Duration.ofMinutes(15).toMillis());
  private static final Limits ALL_TRIALS =
      new Limits(2_000, 100_000_000, 25_000_000, Budget.UNLIMITED);

  private final YamlValue.Fields fields;
  private final YamlValue.Fields policy;
  private final YamlValue.Fields budget;

  private Manifest(YamlValue.Fields fields, String size) {
    this.fields = fields;
    policy =
        fields
            .section("policy")
            .fields(size, "min-pairs", "confidence", "min-gain", "min-saving", "max-loss");
    budget = fields.section("budget").fields("trial", "total");
  }

  static Manifest ofBenchmark(YamlValue file) {
    return new Manifest(
        file.fields("description", "role", "policy", "budget", "parallel", "tasks"), "replicates");
  }

  static Manifest ofFoundry(YamlValue file) {
    return new Manifest(
        file.fields("description", "role", "policy", "budget", "parallel"), "replicates");
  }

  static Manifest ofScenario(YamlValue file) {
    return new Manifest(
        file.fields("description", "check", "invariant", "policy", "budget", "parallel"), "inputs");
  }

  @Nullable String description() {
    return fields.get("description").map(YamlValue::text).orElse(null);
  }

  String role(@Nullable String usual) {
    return fields.get("role").map(YamlValue::text).orElse(requireNonNullElse(usual, "default"));
  }

  int parallel() {
    return count(fields, "parallel", 16, 2);
  }

  /** How many past runs an A/B takes. */
  int inputs() {
    return count(policy, "inputs", MOST_PAIRS, USUAL_INPUTS);
  }

  Limits eachTrial() {
    return limits("trial", EACH_TRIAL);
  }

  Limits allTrials() {
    return limits("total", ALL_TRIALS);
  }

  Checks checks() {
    return checks(fields);
  }

  /** An A/B tries each input once. */
  Thresholds thresholds(int tasks, boolean replicated) {
    Thresholds usual = Thresholds.usualFor(tasks);
    double confidence = share("confidence", usual.confidence());
    if (confidence < 0.5 || confidence == 1) {
      throw policy.require("confidence").error("must be at least 0.5, and less than 1.");
    }
    return new Thresholds(
        replicated ? count(policy, "replicates", MOST_PAIRS / tasks, usual.replicates()) : 1,
        count(policy, "min-pairs", MOST_PAIRS, usual.minPairs()),
        confidence,
        share("min-gain", usual.minGain()),
        share("min-saving", usual.minSaving()),
        share("max-loss", usual.maxLoss()));
  }

  List<Task.Draft> tasks(@Nullable String usualRole) {
    YamlValue tasks = fields.require("tasks");
    Map<String, YamlValue> named = tasks.entries();
    if (named.isEmpty() || named.size() > MOST_PAIRS) {
      throw tasks.error("a benchmark has 1 to " + MOST_PAIRS + " tasks.");
    }
    String role = role(usualRole);
    return named.entrySet().stream().map(it -> task(it.getKey(), it.getValue(), role)).toList();
  }

  private static Task.Draft task(String name, YamlValue value, String role) {
    if (!NAME.matcher(name).matches()) {
      throw value.error(
          "a task's name is up to 64 letters, digits, dots, hyphens and underscores.");
    }
    YamlValue.Fields task = value.fields("prompt", "files", "check", "invariant", "protected");
    var _ = task.require("check");
    Map<String, String> files = new TreeMap<>();
    task.section("files").entries().forEach((path, file) -> files.put(path, content(file)));
    return new Task.Draft(
        name,
        task.require("prompt").as(prompt -> Fixture.ofPrompt(role, prompt, files)),
        checks(task),
        task.get("protected").filter(YamlValue::truth).isPresent(),
        null);
  }

  private static String content(YamlValue file) {
    if (file.isMapping() || file.isList()) {
      throw file.error("expected the file's text. Name one in a directory as dir/file.");
    }
    return file.json().asString("");
  }

  private static Checks checks(YamlValue.Fields owner) {
    return new Checks(
        owner.get("check").map(it -> it.as(Checks::script)).orElse(null),
        owner.get("invariant").map(it -> it.as(Checks::script)).orElse(null));
  }

  /** Each amount that is not given keeps its default, so no trial is without bounds. */
  private Limits limits(String key, Limits usual) {
    Limits given = LimitsReader.read(budget.section(key));
    ToLongFunction<ToLongFunction<Limits>> chosen =
        amount -> amount.applyAsLong(amount.applyAsLong(given) == Budget.UNLIMITED ? usual : given);
    return new Limits(
        chosen.applyAsLong(Limits::calls),
        chosen.applyAsLong(Limits::tokens),
        chosen.applyAsLong(Limits::microUsd),
        chosen.applyAsLong(Limits::workMillis));
  }

  private static int count(YamlValue.Fields owner, String key, int most, int usual) {
    return owner.get(key).map(value -> (int) value.count(most)).orElse(usual);
  }

  private double share(String key, double usual) {
    double share = policy.get(key).map(value -> value.decimal().doubleValue()).orElse(usual);
    if (share > 1) {
      throw policy.require(key).error("expected a number from 0 to 1.");
    }
    return share;
  }
}
