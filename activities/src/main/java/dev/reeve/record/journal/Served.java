package dev.reeve.record.journal;

import com.google.common.base.Ascii;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Who really answered a model call, as far as the reply says. A router may pick each of these. */
public record Served(
    @Nullable String model, @Nullable String provider, @Nullable String quantisation) {
  public static final Served UNREPORTED = new Served(null, null, null);

  private static final int LONGEST = 200;

  /** What is known, with what one more part of the reply adds. Null while that is nothing. */
  public static @Nullable Served update(@Nullable Served known, JsonNode part) {
    Served before = known == null ? UNREPORTED : known;
    var after =
        new Served(
            field(part, "model", before.model),
            field(part, "provider", before.provider),
            field(part, "quantization", before.quantisation));
    return after.equals(UNREPORTED) ? null : after;
  }

  private static @Nullable String field(JsonNode part, String name, @Nullable String known) {
    String value = part.path(name).stringValue("");
    return value.isBlank() ? known : Ascii.truncate(value, LONGEST, "");
  }
}
