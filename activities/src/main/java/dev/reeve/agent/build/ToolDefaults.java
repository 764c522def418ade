package dev.reeve.agent.build;

import java.util.List;

/** Where a package manager fetches from when nothing is configured. */
@FunctionalInterface
interface ToolDefaults {
  /** For {@code npm}, {@code yarn}, {@code maven} or {@code pip}. Empty if it does not say. */
  List<String> of(String tool) throws InterruptedException;
}
