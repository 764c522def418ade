package dev.reeve.record.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import dev.reeve.sandbox.Masks;
import java.time.Instant;
import java.util.List;

/** What may be shown of a stored secret. */
public record Secret(String name, Instant createdAt, Instant updatedAt) {
  public static final int MOST_BYTES = 16 * 1024;

  /** A name that a role can grant. The error does not repeat it, since it may be a value. */
  public static String grantableName(String name) {
    if (!name.matches("[A-Z][A-Z0-9_]{0,63}")) {
      throw Failure.invalid(
          "invalid_secret_name",
          "A secret is named as its variable is: up to 64 capitals, digits and underscores,"
              + " starting with a capital, such as NPM_TOKEN.");
    }
    return name;
  }

  /** Also one of Reeve's own, such as {@code oauth.tokens.wiki}: a lost key leaves no other way. */
  public static String removableName(String name) {
    return name.matches("(mcp|oauth)\\.[\\w.-]{1,100}") ? name : grantableName(name);
  }

  /** The value without the byte order mark and the line ends that a file or a paste adds. */
  static String cleaned(String pasted) {
    List<String> lines = pasted.replaceFirst("\\A\\uFEFF", "").lines().toList();
    String value = lines.isEmpty() ? "" : lines.getFirst();
    if (value.getBytes(UTF_8).length > MOST_BYTES) {
      throw Failure.tooLarge("secret_too_large", "A secret has at most 16 KiB.");
    }
    if (!lines.stream().skip(1).allMatch(String::isBlank)) {
      throw invalid("The value has several lines, and a header takes only one.");
    }
    if (value.isEmpty()) {
      throw invalid("The value is empty.");
    }
    if (value.codePoints().anyMatch(Secret::isInvisible)) {
      throw invalid("The value holds a control character or an invisible one. Copy it again.");
    }
    if (Character.isSpaceChar(value.charAt(0))
        || Character.isSpaceChar(value.charAt(value.length() - 1))) {
      throw invalid("The value starts or ends with a space. Remove it.");
    }
    if (value.length() < Masks.SHORTEST_SECRET) {
      throw invalid(
          "A secret has at least %d characters. Hiding a shorter one would damage downloads and output."
              .formatted(Masks.SHORTEST_SECRET));
    }
    return value;
  }

  private static boolean isInvisible(int point) {
    int type = Character.getType(point);
    return type == Character.CONTROL || type == Character.FORMAT || type == Character.SURROGATE;
  }

  private static Failure invalid(String explanation) {
    return Failure.invalid("invalid_secret", explanation);
  }
}
