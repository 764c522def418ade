package dev.reeve.base.config;

import static java.util.Comparator.comparingInt;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Helps whoever misspelt a name. */
public final class Suggestion {
  private static final int LONGEST_NAME = 100;

  private Suggestion() {}

  /** A sentence that offers the nearest known name, or lists them all when none is near. */
  public static String among(String given, Collection<String> known) {
    return nearest(given, known)
        .map(name -> "Did you mean \"" + name + "\"?")
        .orElse(known.isEmpty() ? "There are none." : "Known: " + String.join(", ", known) + ".");
  }

  public static Optional<String> nearest(String given, Collection<String> known) {
    if (given.length() > LONGEST_NAME) {
      return Optional.empty();
    }
    String typed = given.toLowerCase(Locale.ROOT);
    return known.stream()
        .filter(name ->
            distance(typed, name.toLowerCase(Locale.ROOT)) <= Math.max(1, name.length() / 3)
                || (typed.length() > 2 && name.startsWith(typed)))
        .min(comparingInt(name -> distance(typed, name.toLowerCase(Locale.ROOT))));
  }

  /** Edits between two names, where swapping neighbours counts as one. */
  private static int distance(String from, String to) {
    int[][] edits = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replaced = edits[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replaced, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[from.length()][to.length()];
  }
}
