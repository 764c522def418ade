package dev.reeve.automation.scenario;

import static java.util.Objects.requireNonNull;

import dev.reeve.automation.step.Step;
import dev.reeve.automation.step.Template;
import dev.reeve.automation.step.Work;
import dev.reeve.base.config.YamlValue;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A named, repeatable job, as one file of {@code brain/scenarios} describes it.
 *
 * @param source the file's text, from which the same scenario can be parsed again
 * @param parallel how many of a pipeline's steps work at once
 * @param steps in the file's order. For a flow, what each state does
 * @param flow null unless it is one
 * @param triggers as written, for the triggers to read
 * @param notifications the section {@code notify}, as written
 */
public record Scenario(
    String name,
    String source,
    Kind kind,
    @Nullable String description,
    Inputs inputs,
    @Nullable String project,
    boolean worktree,
    int parallel,
    Map<String, Step> steps,
    @Nullable Flow flow,
    @Nullable Template result,
    YamlValue triggers,
    YamlValue notifications) {

  /** A single role is a pipeline of one step. */
  public enum Kind {
    ROLE,
    PIPELINE,
    FLOW
  }

  /**
   * Checks all that the text alone can show.
   *
   * @throws Failure {@code invalid_scenario}, with the line
   */
  public static Scenario parse(String name, String source) {
    return ScenarioFile.read(name, source).checked().get();
  }

  /** The names of the events that its steps wait for. */
  List<String> events() {
    return steps.values().stream()
        .map(Step::work)
        .filter(work -> work.kind() == Work.Kind.EVENT)
        .flatMap(work -> Stream.of(work.target().split(", ", -1)))
        .distinct()
        .toList();
  }

  Step step(String step) {
    return requireNonNull(steps.get(step));
  }
}
