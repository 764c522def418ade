package dev.reeve.agent.brain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.agent.tool.BuiltIn;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.artifact.Artifact;
import dev.reeve.record.artifact.Artifacts;
import java.util.Arrays;
import java.util.Base64;
import tools.jackson.databind.JsonNode;

/** Reads a slice of an artifact that the session owns or was handed. */
public final class ReadArtifactTool extends BuiltIn {
  /** In Base64 too, a slice is short enough to reach the model whole. */
  private static final int LONGEST = 12_000;

  private static final int LONGEST_CHARACTER = 4;

  private final Artifacts artifacts;

  public ReadArtifactTool(Artifacts artifacts) {
    super(
        "read_artifact",
        "Read part of an artifact (art_...) that is yours or was handed to you. Counts are in bytes.",
        """
        {"type": "object", "additionalProperties": false, "required": ["id"],
         "properties": {
          "id": {"type": "string", "maxLength": 64},
          "offset": {"type": "integer", "minimum": 0},
          "length": {"type": "integer", "minimum": 1},
          "base64": {"type": "boolean"}}}\
        """);
    this.artifacts = artifacts;
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) {
    String id = text(arguments, "id", 64).strip();
    long offset = (long) arguments.path("offset").asDouble(0);
    int length = (int) Math.min(LONGEST, arguments.path("length").asDouble(LONGEST));
    boolean base64 = arguments.path("base64").asBoolean(false);
    return invocation(
        new Action.ArtifactRead(spec().name(), id),
        _ -> read(artifacts.readableBy(context.workplace().owner(), id), offset, length, base64));
  }

  private ActionResult read(Artifact artifact, long offset, int length, boolean base64) {
    byte[] read = artifacts.slice(artifact, offset, length + (base64 ? 0 : LONGEST_CHARACTER - 1));
    int end = Math.min(length, read.length);
    // Text runs on to the end of its last character, so that the next slice starts with a whole
    // one.
    while (end < read.length && (read[end] & 0xC0) == 0x80) {
      end++;
    }
    byte[] slice = Arrays.copyOf(read, end);
    String text = base64 ? Base64.getEncoder().encodeToString(slice) : new String(slice, UTF_8);
    if (!base64 && (text.indexOf('\0') >= 0 || text.getBytes(UTF_8).length > end + 16)) {
      return ActionResult.error("Error: this part is not UTF-8 text. Read it with base64.");
    }
    return ActionResult.ok(
        "%s\n[bytes %d to %d of %d]".formatted(text, offset, offset + end, artifact.size()));
  }
}
