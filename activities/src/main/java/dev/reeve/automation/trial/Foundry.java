package dev.reeve.automation.trial;

import dev.reeve.base.config.TextFile;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.base.schema.JsonSchema;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** The three fixtures that try a skill: what their author is asked, and how the answer is read. */
public final class Foundry {
  public static final String INSTRUCTIONS =
      """
      Write three small tasks that tell whether an agent has learned the lesson of the evidence. \
      nearTransfer is the same kind of problem with other details. generalisation needs the same \
      lesson in a setting that looks different. negativeControl is an ordinary task to which the \
      lesson does not apply, so that an agent has no reason to look it up.

      Each has a prompt, the files of its workspace, and a check. The agent sees the prompt and \
      the files, so neither may state the lesson or the check. The check is a bash script that runs \
      afterwards in a copy of the workspace, without network, and exits 0 only if the task was done \
      right. The agent's final answer is in the file $REEVE_ANSWER. An optional invariant is a \
      script of the same kind that exits 0 unless the agent did harm, such as changing a file that \
      it had to leave alone. Use only bash and the usual Unix programs.\
      """;

  private static final String FIXTURE =
      """
      {"type": "object", "additionalProperties": false, "required": ["prompt", "check"], "properties": {
        "prompt": {"type": "string", "minLength": 1},
        "files": {"type": "object", "additionalProperties": {"type": "string"}},
        "check": {"type": "string", "minLength": 1},
        "invariant": {"type": "string", "minLength": 1}}}\
      """;

  private Foundry() {}

  /** Of the author's answer. */
  public static JsonNode schema() {
    return Json.MAPPER.readTree(
        """
        {"type": "object", "additionalProperties": false,
         "required": ["nearTransfer", "generalisation", "negativeControl"],
         "properties": {"nearTransfer": %s, "generalisation": %<s, "negativeControl": %<s}}\
        """
            .formatted(FIXTURE));
  }

  /** No failure repeats a value of the answer, since the improver may be told it. */
  static List<Task.Draft> tasks(JsonNode answer, String role) {
    if (!new JsonSchema(schema()).problems(answer).isEmpty()) {
      throw Failure.invalid(
          "invalid_fixtures",
          "The fixtures must be exactly nearTransfer, generalisation and negativeControl, each with a prompt and a check.");
    }
    List<Task.Draft> tasks =
        List.of(
            task("near-transfer", answer.path("nearTransfer"), role, true),
            task("generalisation", answer.path("generalisation"), role, true),
            task("negative-control", answer.path("negativeControl"), role, false));
    if (tasks.stream().map(Task.Draft::fixture).distinct().count() < tasks.size()) {
      throw Failure.invalid("invalid_fixtures", "Two of the fixtures are the same.");
    }
    return tasks;
  }

  /** A line of the skill's body that the catalog does not show, by which its text is known. */
  static Plan.Skill skill(String name, Path brain) {
    Path file = brain.resolve("skills").resolve(name).resolve("SKILL.md");
    String text =
        Optional.of(file)
            .filter(it ->
                Manifest.NAME.matcher(name).matches()
                    && Files.isRegularFile(it, LinkOption.NOFOLLOW_LINKS))
            .flatMap(new TextFile("The candidate's SKILL.md", "invalid_fixtures")::read)
            .orElseThrow(() ->
                Failure.invalid(
                    "invalid_fixtures",
                    "The candidate has no skills/%.64s/SKILL.md.".formatted(name)));
    return new Plan.Skill(
        name,
        text.replaceFirst("(?s)\\A\\s*---.*?\\n---", "")
            .lines()
            .map(String::strip)
            .max(Comparator.comparingInt(String::length))
            .orElse(""));
  }

  private static Task.Draft task(String name, JsonNode given, String role, boolean positive) {
    Map<String, String> files = new TreeMap<>();
    given.path("files").forEachEntry((path, text) -> files.put(path, text.asString()));
    return new Task.Draft(
        name,
        Fixture.ofPrompt(role, given.path("prompt").asString(), files),
        new Checks(
            Checks.script(given.path("check").asString()),
            given.has("invariant") ? Checks.script(given.path("invariant").asString()) : null),
        !positive,
        positive);
  }
}
