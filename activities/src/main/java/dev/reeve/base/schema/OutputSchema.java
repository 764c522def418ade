package dev.reeve.base.schema;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * The shape that a model's answer must have, and what to do with one that lacks it. It keeps no
 * state, so whoever asks the model may be interrupted between any two answers.
 */
public final class OutputSchema {
  /** What to do with an answer. */
  public sealed interface Verdict {
    /** It matches. */
    record Valid(JsonNode value) implements Verdict {}

    /** Say this to the model, and judge its next answer. */
    record Repair(String request) implements Verdict {}

    /** No repair is left. */
    record Invalid(String explanation) implements Verdict {}
  }

  public static final int MOST_REPAIRS = 2;
  private static final int LONGEST_SCHEMA = 64 * 1024;

  /** It leaves room for the events and replies that the document is put in. */
  private static final int DEEPEST = 64;

  private static final String REPAIR = "Your answer does not match the JSON Schema:\n";
  private static final Pattern FENCE = Pattern.compile("(?m)^```(?:json)?[ \\t\\r]*$");

  private final JsonNode document;
  private final JsonSchema schema;

  /** For a document that passed {@link #check}. */
  public OutputSchema(JsonNode document) {
    this.document = document;
    schema = new JsonSchema(document);
  }

  /**
   * For a document from a user.
   *
   * @throws Failure {@code invalid_schema} or {@code schema_too_large}
   */
  public static void check(JsonNode document) {
    if (Json.write(document).length() > LONGEST_SCHEMA || depth(document) > DEEPEST) {
      throw Failure.tooLarge(
          "schema_too_large", "A schema is at most 64 KiB, and " + DEEPEST + " levels deep.");
    }
    if (!document.isObject()) {
      throw unusable("it must be an object, such as {\"type\": \"string\"}.");
    }
    List<String> problems;
    try {
      problems = JsonSchema.dialectOf(document).problems(document);
      if (problems.isEmpty()) {
        var _ = new JsonSchema(document).problems(document);
      }
    } catch (RuntimeException e) {
      throw unusable(String.valueOf(e.getMessage()));
    } catch (StackOverflowError _) {
      throw unusable("it refers to itself without end.");
    }
    if (!problems.isEmpty()) {
      throw unusable(problems.getFirst());
    }
  }

  /** What to tell the model along with its task. */
  public static String instruction(JsonNode document) {
    return "Give your final answer as one JSON value that matches this JSON Schema, with no other"
        + " text:\n"
        + Json.write(document);
  }

  /** For counting the repairs in a conversation. */
  public static boolean asksForRepair(String message) {
    return message.contains(REPAIR);
  }

  /** Judges the answer that follows this many requests for repair. */
  public Verdict judge(String answer, int repairs) {
    List<String> problems;
    try {
      JsonNode value = parse(answer);
      problems = problemsOf(value);
      if (problems.isEmpty()) {
        return new Verdict.Valid(value);
      }
    } catch (JacksonException e) {
      problems = List.of("it is not one JSON value: " + e.getOriginalMessage());
    }
    if (repairs >= MOST_REPAIRS) {
      return new Verdict.Invalid(
          "The answer does not match the schema after %d repairs: %s"
              .formatted(repairs, String.join("; ", problems)));
    }
    return new Verdict.Repair(
        "%s- %s\nDo not redo the work. %s"
            .formatted(REPAIR, String.join("\n- ", problems), instruction(document)));
  }

  /** Empty if the value matches. */
  public List<String> problemsOf(JsonNode value) {
    if (value.isMissingNode()) {
      return List.of("it is empty");
    }
    return depth(value) > DEEPEST
        ? List.of("it is more than " + DEEPEST + " levels deep")
        : schema.problems(value);
  }

  /** Models like to fence JSON as code. Of several blocks, none can be taken for the answer. */
  private static JsonNode parse(String answer) {
    Matcher fence = FENCE.matcher(answer);
    var fences = fence.results().limit(3).toList();
    return Json.MAPPER.readTree(
        fences.size() == 2 ? answer.substring(fences.get(0).end(), fences.get(1).start()) : answer);
  }

  public static int depth(JsonNode node) {
    return node.isContainer()
        ? 1 + node.valueStream().mapToInt(OutputSchema::depth).max().orElse(0)
        : 0;
  }

  private static Failure unusable(String reason) {
    return Failure.invalid("invalid_schema", "The schema is not a usable JSON Schema: " + reason);
  }
}
