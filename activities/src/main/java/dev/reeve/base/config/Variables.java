package dev.reeve.base.config;

import dev.reeve.base.failure.Failure;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in <code>${NAME}</code> and <code>${NAME:-default}</code> from an environment. */
public final class Variables {
  private static final Pattern REFERENCE =
      Pattern.compile("\\$\\{(?:env:)?([A-Za-z_]\\w*+)(?::-([^{}]*+))?}");

  private Variables() {}

  /** What is filled in is not searched again. Fails with {@code missing_key}. */
  public static String expand(String text, Map<String, String> environment) {
    return REFERENCE
        .matcher(text)
        .replaceAll(reference -> {
          String value = environment.getOrDefault(reference.group(1), "");
          if (value.isEmpty() && reference.group(2) == null) {
            throw Failure.invalid(
                "missing_key", "The variable " + reference.group(1) + " is not set.");
          }
          return Matcher.quoteReplacement(value.isEmpty() ? reference.group(2) : value);
        });
  }
}
