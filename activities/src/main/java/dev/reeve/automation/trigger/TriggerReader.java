package dev.reeve.automation.trigger;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.reeve.automation.scenario.Scenario;
import dev.reeve.automation.step.Scope;
import dev.reeve.automation.step.StepReader;
import dev.reeve.automation.step.Template;
import dev.reeve.base.config.YamlValue;
import dev.reeve.base.failure.Failure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a scenario's sections {@code triggers} and {@code notify}. */
public final class TriggerReader {
  private static final int MOST = 20;

  private static final LoadingCache<Scenario, List<Trigger>> READ =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build(TriggerReader::read);

  private TriggerReader() {}

  /** Throws {@code invalid_scenario}, with the line. */
  public static void check(Scenario scenario) {
    var _ = triggers(scenario);
    var _ = receivers(scenario);
  }

  static List<Trigger> triggers(Scenario scenario) {
    return READ.get(scenario);
  }

  static Optional<Trigger> find(Scenario scenario, String name) {
    return triggers(scenario).stream().filter(trigger -> trigger.name().equals(name)).findFirst();
  }

  static List<Receiver> receivers(Scenario scenario) {
    List<YamlValue> entries = scenario.notifications().items();
    requireFew(scenario.notifications(), entries.size());
    return entries.stream().map(Receiver::read).toList();
  }

  static Stream<YamlValue> oneOrMore(YamlValue value) {
    if (value.isList() && value.items().isEmpty()) {
      throw value.error("name at least one, or remove it.");
    }
    return value.isList() ? value.items().stream() : Stream.of(value);
  }

  private static List<Trigger> read(Scenario scenario) {
    Map<String, YamlValue> entries = scenario.triggers().entries();
    requireFew(scenario.triggers(), entries.size());
    return entries.entrySet().stream()
        .map(entry ->
            trigger(scenario, StepReader.named(entry.getKey(), entry.getValue()), entry.getValue()))
        .toList();
  }

  private static Trigger trigger(Scenario scenario, String name, YamlValue value) {
    List<String> kinds =
        Stream.of("cron", "every", "webhook").filter(value.entries()::containsKey).toList();
    if (kinds.size() != 1) {
      throw value.error("a trigger has one of cron, every and webhook.");
    }
    YamlValue.Fields fields =
        switch (kinds.getFirst()) {
          case "cron" -> value.fields("cron", "timezone", "overlap", "catch-up", "project", "with");
          case "every" -> value.fields("every", "overlap", "catch-up", "project", "with");
          default ->
              value.fields("webhook", "secret", "events", "if", "per-minute", "project", "with");
        };
    boolean hook = kinds.contains("webhook");
    YamlValue given = fields.section("with");
    var trigger =
        new Trigger(
            scenario.name(),
            name,
            hook ? Hook.read(fields) : Timing.read(fields),
            fields.get("project").map(YamlValue::text).orElse(null),
            Template.read(given, hook ? Hook.VARIABLES : List.of()));
    var names = given.entries().keySet();
    try {
      scenario.inputs().checkNames(names);
      if (!hook) {
        var _ = scenario.inputs().complete(trigger.inputsFor(Scope.of(Map.of())));
      }
    } catch (Failure mismatch) {
      throw given.error(mismatch.getMessage());
    }
    return trigger;
  }

  private static void requireFew(YamlValue section, int count) {
    if (count > MOST) {
      throw section.error("there are at most " + MOST + " of these.");
    }
  }
}
