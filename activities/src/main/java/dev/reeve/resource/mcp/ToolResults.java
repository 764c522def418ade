package dev.reeve.resource.mcp;

import dev.reeve.base.db.Ids;
import dev.reeve.base.json.Json;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.action.Picture;
import io.modelcontextprotocol.modern.McpSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A tool's result as the text and the pictures that a model is given.
 *
 * @param attachments where images and other binary parts are put, for the agent's tools to open
 */
record ToolResults(Path attachments, Redaction redaction) {
  private static final int MOST_ATTACHMENTS = 100;
  private static final int MOST_PICTURES = 5;

  ActionResult of(McpSchema.CallToolResult result) {
    var parts = new StringJoiner("\n");
    List<Picture> pictures = new ArrayList<>();
    boolean hasText = false;
    int attached = 0;
    for (McpSchema.Content content : result.content()) {
      if (content instanceof McpSchema.TextContent text) {
        parts.add(text.text());
        hasText |= !text.text().isBlank();
      } else {
        parts.add(describe(content, attached++ < MOST_ATTACHMENTS));
        if (content instanceof McpSchema.ImageContent image && pictures.size() < MOST_PICTURES) {
          picture(image.data()).ifPresent(pictures::add);
        }
      }
    }
    // A server that gives both is asked by the specification to say the same in each.
    if (!hasText && result.structuredContent() != null) {
      parts.add(Json.write(result.structuredContent()));
    }
    String text = parts.length() == 0 ? "(no output)" : redaction.apply(parts.toString());
    // Anthropic takes only text in an error.
    return Boolean.TRUE.equals(result.isError())
        ? ActionResult.error(text.startsWith("Error") ? text : "Error: " + text)
        : new ActionResult(ActionResult.Status.OK, text, pictures);
  }

  private Optional<Picture> picture(String base64) {
    try {
      return Picture.of(Base64.getMimeDecoder().decode(base64))
          .filter(_ -> redaction.apply(base64).equals(base64));
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  private String describe(McpSchema.Content content, boolean save) {
    return switch (content) {
      case McpSchema.ImageContent image -> binary("image", image.mimeType(), image.data(), save);
      case McpSchema.AudioContent audio -> binary("audio", audio.mimeType(), audio.data(), save);
      case McpSchema.ResourceLink link -> "[resource %s: %s]".formatted(link.uri(), link.name());
      case McpSchema.EmbeddedResource(var _, McpSchema.TextResourceContents text, var _) ->
          "[resource %s]\n%s".formatted(text.uri(), text.text());
      case McpSchema.EmbeddedResource(var _, McpSchema.BlobResourceContents blob, var _) ->
          binary("resource " + blob.uri(), blob.mimeType(), blob.blob(), save);
      default -> Json.write(content);
    };
  }

  private String binary(String what, @Nullable String mimeType, String base64, boolean save) {
    String type = mimeType == null || mimeType.isBlank() ? "binary" : mimeType;
    boolean safe = save && redaction.apply(base64).equals(base64);
    return "[%s, %s, about %d bytes, %s]"
        .formatted(what, type, base64.length() * 3L / 4, safe ? saved(type, base64) : "not shown");
  }

  /** The agent can write there, so the file is new, and its name is none of the server's choice. */
  private String saved(String type, String base64) {
    String extension =
        type.matches("(image|audio|application)/[a-z0-9]{2,4}")
            ? type.substring(type.indexOf('/') + 1)
            : "bin";
    try {
      byte[] bytes = Base64.getMimeDecoder().decode(base64);
      Path file = Files.createDirectories(attachments).resolve(Ids.next("mcp") + "." + extension);
      return "saved as " + Files.write(file, bytes, StandardOpenOption.CREATE_NEW);
    } catch (IOException | IllegalArgumentException _) {
      return "not shown";
    }
  }
}
