package dev.reeve.agent.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.action.Picture;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Reads a text file, or some of its lines, or shows an image. */
final class ReadFileTool extends BuiltIn {
  private static final int OUTPUT_LIMIT = 8 * MEBIBYTE;
  private static final int BINARY_SAMPLE = 8000;
  private static final Pattern IMAGE = Pattern.compile("(?i)\\.(png|jpe?g|gif|webp)$");

  private final JailedFiles files;

  ReadFileTool(JailedFiles files) {
    super(
        "read_file",
        "Read a text file exactly, without line numbers, or view an image. If long, use offset and limit.",
        """
        {"type": "object", "additionalProperties": false, "required": ["path"], "properties": {
          "path": {"type": "string", "description": "Absolute, or relative to the workspace."},
          "offset": {"type": "integer", "minimum": 1, "description": "The first line, from 1."},
          "limit": {"type": "integer", "minimum": 1, "description": "How many lines."}}}\
        """);
    this.files = files;
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) throws InterruptedException {
    int offset = number(arguments, "offset", 1);
    int limit = number(arguments, "limit", Integer.MAX_VALUE);
    JailedFiles.Located file = files.locate(arguments, context);
    return invocation(
        new Action.FileRead(spec().name(), file.workspace(), file.path()),
        _ ->
            IMAGE.matcher(file.path().toString()).find()
                ? view(file)
                : ActionResult.ok(read(file, offset, limit)));
  }

  private ActionResult view(JailedFiles.Located file) throws InterruptedException {
    byte[] content = files.read(file, 1, 0, Picture.MOST_BYTES + 1);
    Picture picture =
        Picture.of(content)
            .orElseThrow(() ->
                Failure.invalid(
                    "binary_file",
                    file.path()
                        + " is not a PNG, JPEG, GIF or WebP image of at most 3.75 MB. Inspect or shrink it with the shell."));
    return new ActionResult(
        ActionResult.Status.OK,
        "[image, %s, %d bytes]".formatted(picture.mediaType(), content.length),
        List.of(picture));
  }

  private String read(JailedFiles.Located file, int offset, int limit) throws InterruptedException {
    // One line and one byte too many show whether more follows.
    byte[] bytes = files.read(file, offset, limit + 1L, OUTPUT_LIMIT + 1);
    if (bytes.length == 0) {
      return offset == 1 ? "[The file is empty.]" : "[The file ends before line " + offset + ".]";
    }
    int lines = 0;
    int end = 0;
    for (int i = 0; i < Math.min(bytes.length, OUTPUT_LIMIT) && lines < limit; i++) {
      if (bytes[i] == 0 && i < BINARY_SAMPLE) {
        throw Failure.invalid(
            "binary_file", file.path() + " is binary or UTF-16. Inspect it with the shell.");
      }
      if (bytes[i] == '\n') {
        lines++;
        end = i + 1;
      }
    }
    if (end == bytes.length || (lines < limit && bytes.length <= OUTPUT_LIMIT)) {
      return new String(bytes, UTF_8);
    }
    if (lines == 0) {
      return withNote(
          new String(bytes, 0, OUTPUT_LIMIT, UTF_8), "The line is cut here, after 8 MiB.");
    }
    return withNote(
        new String(bytes, 0, end, UTF_8),
        "More follows. Continue with offset " + ((long) offset + lines) + ".");
  }
}
