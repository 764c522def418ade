package dev.reeve.automation.planner;

import dev.reeve.automation.scenario.Runs;
import dev.reeve.automation.scenario.Scenarios;
import dev.reeve.automation.scenario.Start;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Plans as scenarios. */
public final class Pipelines {
  private final Scenarios scenarios;
  private final Runs runs;
  private final Path directory;

  public Pipelines(Scenarios scenarios, Runs runs, Path brain) {
    this.scenarios = scenarios;
    this.runs = runs;
    directory = brain.resolve("scenarios");
  }

  /** Writes a new file, and returns its path. */
  public Path save(Plan plan, String name) {
    String source = plan.details() == null ? null : plan.details().pipeline();
    if (source == null) {
      throw Failure.conflict("plan_unfinished", plan.id() + " has not come as far as its card.");
    }
    var _ = scenarios.parse(name, source);
    if (scenarios.names().contains(name)) {
      throw taken(name);
    }
    try {
      Path file = Files.createDirectories(directory).resolve(name + ".yaml");
      return Files.writeString(file, source, StandardOpenOption.CREATE_NEW);
    } catch (FileAlreadyExistsException _) {
      throw taken(name);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Throws if it is no scenario, so that nobody approves what could not run. */
  String write(String id, Plans.Goal goal, Blueprint plan) {
    return scenarios.parse(id, PipelineText.of(plan, goal)).source();
  }

  /** Returns the id of the plan's one run. */
  String run(String id, String source) {
    String origin = Plans.owner(id);
    return runs.start(
            new Start(id, source, Json.MAPPER.createObjectNode(), null, null, null, origin, origin))
        .id();
  }

  private static Failure taken(String name) {
    return Failure.conflict("scenario_exists", "There is a scenario " + name + " already.");
  }
}
