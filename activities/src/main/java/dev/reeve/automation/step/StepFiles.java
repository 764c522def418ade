package dev.reeve.automation.step;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.agent.brain.Outputs;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.base.schema.OutputSchema;
import dev.reeve.record.artifact.Artifact;
import dev.reeve.record.artifact.Artifacts;
import dev.reeve.resource.project.Workplace;
import dev.reeve.resource.snapshot.SharedTree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Hands a step the files of those before it, and validates the ones that it declares. */
public final class StepFiles {
  private static final String BRIEFING = "[Reeve] This is one step of a longer job.";
  private static final String REPAIR = "[Reeve] Your outputs are not as they were declared:\n";
  private static final int LONGEST_JSON = 1 << 20;

  private final Artifacts artifacts;
  private final Outputs outputs;

  public StepFiles(Artifacts artifacts, Outputs outputs) {
    this.artifacts = artifacts;
    this.outputs = outputs;
  }

  static boolean isBriefing(String told) {
    return told.startsWith(BRIEFING);
  }

  static boolean asksForRepair(String told) {
    return told.startsWith(REPAIR);
  }

  /** Puts earlier outputs in its home, and returns what an agent is to be told, if anything. */
  String prepare(Workplace workplace, Step step, List<Assignment> earlier) {
    List<String> lines = new ArrayList<>();
    for (Assignment done : earlier) {
      JsonNode values = HeldRun.resultOf(done.row()).path("outputs");
      String folder =
          "inputs/"
              + done.step().name()
              + (done.row().getItem() == HeldRun.WHOLE ? "" : "/" + done.row().getItem());
      for (Step.Output output : done.step().outputs()) {
        write(workplace, folder + "/" + output.file(), content(output, values.path(output.name())));
        lines.add(
            "- To read, from an earlier step: %s/%s/%s"
                .formatted(workplace.home(), folder, output.file()));
      }
    }
    step.outputs()
        .forEach(output ->
            lines.add("- Write, before your final answer: " + describe(workplace, output)));
    return lines.isEmpty() ? "" : BRIEFING + "\n" + String.join("\n", lines);
  }

  /** If they are valid, their value has each one under its name. */
  OutputSchema.Verdict judge(Workplace workplace, Step step, boolean mayRepair) {
    ObjectNode values = Json.MAPPER.createObjectNode();
    List<String> problems = new ArrayList<>();
    List<String> wanted = new ArrayList<>();
    for (Step.Output output : step.outputs()) {
      List<String> found = read(workplace, output, values);
      if (!found.isEmpty()) {
        problems.add(output.file() + ": " + String.join("; ", found));
        wanted.add(describe(workplace, output));
      }
    }
    if (problems.isEmpty()) {
      return new OutputSchema.Verdict.Valid(values);
    }
    return mayRepair
        ? new OutputSchema.Verdict.Repair(
            "%s- %s\nDo not redo the work. Write these, and give your final answer again:\n- %s"
                .formatted(REPAIR, String.join("\n- ", problems), String.join("\n- ", wanted)))
        : new OutputSchema.Verdict.Invalid(
            "The step's outputs are not as declared. " + String.join(". ", problems));
  }

  private List<String> read(Workplace workplace, Step.Output output, ObjectNode values) {
    Artifact file;
    try {
      file = outputs.find(workplace, workplace.artifacts() + "/" + output.file());
    } catch (Failure _) {
      return List.of("it is missing, or is no plain file of up to 16 MiB");
    }
    if (output.schema() == null) {
      values.putObject(output.name()).put("artifact", file.id()).put("size", file.size());
      return List.of();
    }
    if (file.size() > LONGEST_JSON) {
      return List.of("it is over 1 MiB");
    }
    try {
      JsonNode value = Json.MAPPER.readTree(artifacts.content(file.id()));
      values.set(output.name(), value);
      return new OutputSchema(output.schema()).problemsOf(value);
    } catch (JacksonException e) {
      return List.of("it is not one JSON value: " + e.getOriginalMessage());
    }
  }

  private byte[] content(Step.Output output, JsonNode value) {
    return output.schema() == null
        ? artifacts.content(value.path("artifact").asString())
        : Json.write(value).getBytes(UTF_8);
  }

  private static void write(Workplace workplace, String path, byte[] content) {
    try {
      new SharedTree(Files.createDirectories(workplace.home())).write(path, content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String describe(Workplace workplace, Step.Output output) {
    return workplace.artifacts().resolve(output.file())
        + (output.schema() == null
            ? ""
            : ", as JSON that matches this JSON Schema: " + Json.write(output.schema()));
  }
}
