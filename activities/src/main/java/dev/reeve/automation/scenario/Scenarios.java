package dev.reeve.automation.scenario;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.reeve.automation.step.Step;
import dev.reeve.automation.step.Work;
import dev.reeve.base.config.NamedFiles;
import dev.reeve.base.config.YamlValue;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.brain.Role;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The scenarios of a brain. */
public final class Scenarios {
  static final int DEEPEST = 5;

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");
  private static final Pattern MCP_TOOL = Pattern.compile("mcp__(.+?)__.+");
  private static final List<String> EXTENSIONS = List.of(".yaml", ".yml");
  private static final long CACHED_CHARACTERS = 4L << 20;

  /**
   * One file, with what is wrong with it, if anything is.
   *
   * @param inputs the JSON Schema of each
   */
  public record Listed(
      String name,
      Scenario.@Nullable Kind kind,
      @Nullable String description,
      @Nullable Map<String, JsonNode> inputs,
      @Nullable String error) {}

  private record Text(String name, String source) {}

  private final Brain running;
  private final List<Consumer<Scenario>> checks = new CopyOnWriteArrayList<>();
  private final Cache<Text, ScenarioFile.Reading> parsed =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHED_CHARACTERS)
          .<Text, ScenarioFile.Reading>weigher((text, _) -> text.source().length() + 1024)
          .build();

  public Scenarios(Brain running) {
    this.running = running;
  }

  /** The published JSON Schema of the files. */
  public static JsonNode schema() {
    return Json.MAPPER.readTree(Scenarios.class.getResourceAsStream("scenario.schema.json"));
  }

  /** Adds a feature's check of its own section. It throws a {@link Failure}. */
  public void checkWith(Consumer<Scenario> check) {
    checks.add(check);
  }

  /** As the files are now, in alphabetical order, valid or not. */
  public List<Listed> list() {
    return names().stream().map(name -> listed(name, () -> get(name))).toList();
  }

  /** What a file with this text would be. */
  public Listed inspect(String name, String source) {
    return listed(name, () -> check(parse(name, source)));
  }

  public List<String> names() {
    return names(running);
  }

  /**
   * The scenario as its file is now, checked.
   *
   * @throws Failure {@code scenario_not_found} or {@code invalid_scenario}
   */
  public Scenario get(String name) {
    return check(read(running, name), running);
  }

  /** The same text gives the same instance while it is in use. */
  public Scenario parse(String name, String source) {
    requireName(name);
    return reading(name, source).checked().get();
  }

  /** The scenario of a stored run, which an earlier release may have checked less strictly. */
  Scenario stored(String name, String source) {
    return reading(name, source).scenario();
  }

  private ScenarioFile.Reading reading(String name, String source) {
    return parsed.get(new Text(name, source), _ -> ScenarioFile.read(name, source));
  }

  /** Returns it, if the brain as it is now has its roles, tools and sub-scenarios. */
  public Scenario check(Scenario scenario) {
    return check(scenario, running);
  }

  Scenario check(Scenario scenario, Brain brain) {
    checkSteps(scenario, brain, List.of(scenario.name()), new HashSet<>());
    checks.forEach(check -> check.accept(scenario));
    return scenario;
  }

  Scenario read(Brain brain, String name) {
    requireName(name);
    List<String> sources =
        EXTENSIONS.stream()
            .flatMap(extension ->
                ScenarioFile.fileOf(name).read(directory(brain).resolve(name + extension)).stream())
            .toList();
    if (sources.isEmpty()) {
      throw Failure.notFound(
          "scenario_not_found",
          "There is no scenario \"%s\" in brain/scenarios. %s"
              .formatted(name, NamedFiles.ofYaml(directory(brain)).advice(name, names(brain))));
    }
    if (sources.size() > 1) {
      throw Failure.invalid(
          "invalid_scenario",
          "brain/scenarios has both %s.yaml and %<s.yml. Remove one.".formatted(name));
    }
    return parse(name, sources.getFirst());
  }

  private void checkSteps(
      Scenario scenario, Brain brain, List<String> callers, Set<String> checked) {
    Map<String, Role> roles = new HashMap<>();
    for (Step step : scenario.steps().values()) {
      try {
        if (step.work().kind().isTurn()) {
          checkTool(step.work(), roles.computeIfAbsent(step.role(), brain::role));
        } else if (step.work().kind() == Work.Kind.SCENARIO) {
          checkCall(step, brain, callers, checked);
        }
      } catch (Failure problem) {
        throw step.source().error(problem.getMessage());
      }
    }
  }

  private void checkCall(Step step, Brain brain, List<String> callers, Set<String> checked) {
    String name = step.work().target();
    List<String> chain = Stream.concat(callers.stream(), Stream.of(name)).toList();
    if (callers.contains(name) || callers.size() > DEEPEST) {
      throw Failure.invalid(
          "invalid_scenario",
          "scenarios call each other at most %d deep, and never in a circle: %s."
              .formatted(DEEPEST, String.join(" > ", chain)));
    }
    Scenario called = read(brain, name);
    YamlValue given = step.source().entries().get("with");
    called.inputs().checkNames(given == null ? Set.of() : given.entries().keySet());
    if (checked.add(callers.size() + name)) {
      checkSteps(called, brain, chain, checked);
    }
  }

  private static void checkTool(Work work, Role role) {
    if (work.kind() == Work.Kind.PROMPT) {
      return;
    }
    String tool = work.kind() == Work.Kind.RUN ? "shell" : work.target();
    Matcher mcp = MCP_TOOL.matcher(tool);
    if (mcp.matches() ? !role.mcp().contains(mcp.group(1)) : !role.hasTool(tool)) {
      throw Failure.invalid(
          "invalid_scenario",
          "the role %s has no %s."
              .formatted(
                  role.name(), mcp.matches() ? "MCP server " + mcp.group(1) : "tool " + tool));
    }
  }

  private static Listed listed(String name, Supplier<Scenario> reading) {
    try {
      Scenario scenario = reading.get();
      return new Listed(
          name, scenario.kind(), scenario.description(), scenario.inputs().declared(), null);
    } catch (Failure problem) {
      return new Listed(name, null, null, null, problem.getMessage());
    }
  }

  private static List<String> names(Brain brain) {
    return NamedFiles.ofYaml(directory(brain)).names();
  }

  private static Path directory(Brain brain) {
    return brain.directory().resolve("scenarios");
  }

  private static void requireName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw Failure.invalid(
          "invalid_scenario",
          "A scenario's name is up to 64 letters from A to Z, digits, dots, hyphens and underscores.");
    }
  }
}
