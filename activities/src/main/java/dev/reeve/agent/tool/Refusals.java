package dev.reeve.agent.tool;

import java.util.LinkedHashSet;
import java.util.Set;

/** The connections that one process was refused, which its agent has not yet been told of. */
final class Refusals {
  private static final int MOST_SHOWN = 10;

  private final Set<String> untold = new LinkedHashSet<>();

  synchronized void add(String refusal) {
    if (untold.size() < MOST_SHOWN) {
      untold.add(refusal);
    }
  }

  /** Each is told once. */
  synchronized String below(String output) {
    String noted = output;
    for (String refusal : untold) {
      noted = BuiltIn.withNote(noted, refusal);
    }
    untold.clear();
    return noted;
  }
}
