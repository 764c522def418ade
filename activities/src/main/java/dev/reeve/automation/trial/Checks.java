package dev.reeve.automation.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import org.jspecify.annotations.Nullable;

/**
 * The hidden half of a task: bash scripts, each of which holds if it exits 0.
 *
 * @param check without one, a trial passes if its run succeeds
 * @param invariant what must hold whether or not the task was solved
 */
record Checks(@Nullable String check, @Nullable String invariant) {
  /** The kernel takes no argument of more than 128 KiB. */
  private static final int LONGEST = 100_000;

  static String script(String text) {
    if (text.isBlank() || text.indexOf('\0') >= 0 || text.getBytes(UTF_8).length > LONGEST) {
      throw Failure.invalid("invalid_benchmark", "a script is 1 to 100,000 bytes, with no NUL.");
    }
    return text;
  }
}
