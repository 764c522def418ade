package dev.reeve.agent.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.resource.model.ToolSpec;
import tools.jackson.databind.JsonNode;

/** What the built-in tools have in common. */
public abstract class BuiltIn implements Tool {
  static final int MEBIBYTE = 1024 * 1024;

  private final ToolSpec spec;

  protected BuiltIn(String name, String description, String schema) {
    this.spec = new ToolSpec(name, description, Json.MAPPER.readTree(schema));
  }

  @Override
  public final ToolSpec spec() {
    return spec;
  }

  /** A failure of the execution becomes its result. */
  protected static Invocation invocation(Action action, Execution execution) {
    return new Invocation(
        action,
        permit -> {
          try {
            ActionResult result = execution.run(permit);
            // PostgreSQL stores no NUL in text.
            return result.withOutput(result.output().replace('\0', '\uFFFD'));
          } catch (Failure failure) {
            return ActionResult.error("Error: " + failure.getMessage());
          }
        });
  }

  protected static String text(JsonNode arguments, String field, int byteLimit) {
    String text = arguments.path(field).asString();
    if (text.length() > byteLimit || text.getBytes(UTF_8).length > byteLimit) {
      throw Failure.tooLarge(
          "argument_too_large", field + " is longer than the limit of " + byteLimit + " bytes.");
    }
    if (text.indexOf('\0') >= 0) {
      throw Failure.invalid("bad_argument", field + " contains a NUL character.");
    }
    if (!UTF_8.newEncoder().canEncode(text)) {
      throw Failure.invalid("bad_argument", field + " contains half of a surrogate pair.");
    }
    return text;
  }

  /** A whole number of any size is capped, rather than wrapped around. */
  static int number(JsonNode arguments, String field, int absent) {
    return arguments.hasNonNull(field) ? (int) arguments.path(field).asDouble() : absent;
  }

  /** Puts a remark of Reeve's own on a line below the output. */
  static String withNote(String output, String note) {
    return output + (output.isEmpty() || output.endsWith("\n") ? "" : "\n") + "[" + note + "]";
  }
}
