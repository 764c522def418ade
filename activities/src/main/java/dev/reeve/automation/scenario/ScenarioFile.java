package dev.reeve.automation.scenario;

import com.google.common.base.Suppliers;
import dev.reeve.automation.step.Expression;
import dev.reeve.automation.step.Step;
import dev.reeve.automation.step.StepReader;
import dev.reeve.automation.step.Template;
import dev.reeve.base.config.TextFile;
import dev.reeve.base.config.YamlValue;
import dev.reeve.base.db.Words;
import dev.reeve.record.session.Inbox;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads a scenario's YAML. */
final class ScenarioFile {
  static final List<String> KEYS =
      List.of(
          "description",
          "inputs",
          "role",
          "project",
          "worktree",
          "prompt",
          "outputs",
          "timeout",
          "retries",
          "steps",
          "parallel",
          "states",
          "start",
          "max-visits",
          "result",
          "triggers",
          "notify");
  static final List<String> STEP_KEYS = with("needs", "optional");
  static final List<String> STATE_KEYS = with("next", "on-timeout", "on-failure", "end");

  static final String ONLY_STEP = "main";
  private static final int MOST_STEPS = 1_000;

  /** {@code checked} gives the same scenario, or throws what is wrong with its graph. */
  record Reading(Scenario scenario, Supplier<Scenario> checked) {}

  private ScenarioFile() {}

  static TextFile fileOf(String name) {
    return new TextFile("brain/scenarios/" + name + ".yaml", "invalid_scenario");
  }

  /**
   * Stored runs are read by this again, so it must go on accepting what it once accepted. A new
   * check belongs in {@link GraphCheck} or {@link Scenarios#checkWith}, which they skip.
   */
  static Reading read(String name, String source) {
    YamlValue root = YamlValue.parse(fileOf(name), source);
    YamlValue.Fields fields = fields(root, KEYS);
    Scenario.Kind kind = kind(root, fields);
    String role = fields.get("role").map(YamlValue::text).orElse(Inbox.DEFAULT_ROLE);
    Map<String, Step> steps =
        switch (kind) {
          case ROLE -> Map.of(ONLY_STEP, new StepReader(root, fields).read(ONLY_STEP, role));
          case PIPELINE -> steps(fields.require("steps"), STEP_KEYS, role);
          case FLOW -> steps(fields.require("states"), STATE_KEYS, role);
        };
    var scenario =
        new Scenario(
            name,
            source,
            kind,
            fields.get("description").map(YamlValue::text).orElse(null),
            Inputs.read(fields.section("inputs")),
            fields.get("project").map(YamlValue::text).orElse(null),
            StepReader.isSet(fields, "worktree"),
            fields.get("parallel").map(value -> (int) value.count(100)).orElse(8),
            steps,
            kind == Scenario.Kind.FLOW ? flow(fields, steps) : null,
            fields
                .get("result")
                .map(value -> Template.read(value, Expression.IN_RUNS))
                .orElse(null),
            fields.section("triggers"),
            fields.section("notify"));
    return new Reading(
        scenario,
        Suppliers.memoize(() -> {
          new GraphCheck(scenario).run(fields.section("result"));
          return scenario;
        }));
  }

  private static Scenario.Kind kind(YamlValue root, YamlValue.Fields fields) {
    List<String> given =
        Stream.of("prompt", "steps", "states").filter(key -> fields.get(key).isPresent()).toList();
    if (given.size() != 1) {
      throw root.error(
          "a scenario has one of prompt (a single role), steps (a pipeline) and states (a flow).");
    }
    Map.of(
            "outputs",
            "prompt",
            "timeout",
            "prompt",
            "retries",
            "prompt",
            "parallel",
            "steps",
            "start",
            "states",
            "max-visits",
            "states")
        .forEach((key, companion) -> {
          if (fields.get(key).isPresent() && !given.contains(companion)) {
            throw fields.require(key).error("goes only with " + companion + ".");
          }
        });
    return switch (given.getFirst()) {
      case "prompt" -> Scenario.Kind.ROLE;
      case "steps" -> Scenario.Kind.PIPELINE;
      default -> Scenario.Kind.FLOW;
    };
  }

  private static Map<String, Step> steps(YamlValue section, List<String> keys, String role) {
    Map<String, YamlValue> entries = section.entries();
    if (entries.isEmpty() || entries.size() > MOST_STEPS) {
      throw section.error("there must be from 1 to " + MOST_STEPS + " of these.");
    }
    Map<String, Step> steps = new LinkedHashMap<>();
    entries.forEach((name, value) ->
        steps.put(name, new StepReader(value, fields(value.notBlank(), keys)).read(name, role)));
    return Collections.unmodifiableMap(steps);
  }

  private static Flow flow(YamlValue.Fields top, Map<String, Step> steps) {
    Set<String> states = steps.keySet();
    Map<String, Flow.Exits> exits = new LinkedHashMap<>();
    steps.forEach((name, step) -> {
      YamlValue.Fields fields = fields(step.source(), STATE_KEYS);
      if (fields.get("next").isPresent() == fields.get("end").isPresent()) {
        throw step.source().error("a state has either next or end.");
      }
      List<Flow.Transition> transitions = new ArrayList<>();
      fields
          .get("next")
          .ifPresent(value -> transitions.addAll(transitions(Flow.On.SUCCESS, value, states)));
      fields
          .get("on-timeout")
          .ifPresent(value -> transitions.addAll(transitions(Flow.On.TIMEOUT, value, states)));
      fields
          .get("on-failure")
          .ifPresent(value -> transitions.addAll(transitions(Flow.On.FAILURE, value, states)));
      if (fields.get("on-timeout").isPresent() && step.timeout() == null) {
        throw fields.require("on-timeout").error("goes only with timeout.");
      }
      exits.put(
          name,
          new Flow.Exits(
              List.copyOf(transitions),
              fields
                  .get("end")
                  .map(end ->
                      Words.to(
                          Run.Status.class, end.oneOf("value", List.of("succeeded", "failed"))))
                  .orElse(null)));
    });
    return new Flow(
        top.get("start")
            .map(start -> start.oneOf("state", states))
            .orElse(states.iterator().next()),
        top.get("max-visits").map(value -> (int) value.count(1_000_000)).orElse(1_000),
        Collections.unmodifiableMap(exits));
  }

  private static List<Flow.Transition> transitions(
      Flow.On on, YamlValue value, Set<String> states) {
    if (!value.isList()) {
      return List.of(new Flow.Transition(on, null, value.oneOf("state", states)));
    }
    if (value.items().isEmpty()) {
      throw value.error("name a state.");
    }
    List<Flow.Transition> transitions = new ArrayList<>();
    for (YamlValue item : value.items()) {
      if (!transitions.isEmpty() && transitions.getLast().condition() == null) {
        throw item.error("is never taken, since the one before it has no if.");
      }
      YamlValue.Fields fields = item.fields("if", "to");
      transitions.add(
          new Flow.Transition(
              on,
              fields.get("if").map(text -> Expression.read(text, Expression.IN_RUNS)).orElse(null),
              fields.require("to").oneOf("state", states)));
    }
    return List.copyOf(transitions);
  }

  private static YamlValue.Fields fields(YamlValue value, List<String> keys) {
    return value.fields(keys.toArray(String[]::new));
  }

  private static List<String> with(String... more) {
    return Stream.concat(StepReader.KEYS.stream(), Stream.of(more)).toList();
  }
}
