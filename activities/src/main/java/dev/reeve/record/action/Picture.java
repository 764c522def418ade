package dev.reeve.record.action;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An image of a format and size that every provider takes. */
public record Picture(String format, String base64) {
  /** Five megabytes in Base64, which is Anthropic's limit. */
  public static final int MOST_BYTES = 3_750_000;

  /** Goes by the content, since a provider refuses an image whose stated type is wrong. */
  public static Optional<Picture> of(byte[] content) {
    String start = new String(content, 0, Math.min(content.length, 12), ISO_8859_1);
    return Optional.ofNullable(content.length > MOST_BYTES ? null : formatOf(start))
        .map(format -> new Picture(format, Base64.getEncoder().encodeToString(content)));
  }

  public byte[] content() {
    return Base64.getDecoder().decode(base64);
  }

  public String mediaType() {
    return "image/" + format;
  }

  public String dataUrl() {
    return "data:" + mediaType() + ";base64," + base64;
  }

  private static @Nullable String formatOf(String start) {
    if (start.startsWith("\211PNG")) {
      return "png";
    }
    if (start.startsWith("\377\330\377")) {
      return "jpeg";
    }
    if (start.startsWith("GIF8")) {
      return "gif";
    }
    return start.startsWith("RIFF") && start.startsWith("WEBP", 8) ? "webp" : null;
  }
}
