package dev.reeve.automation.trial;

import org.jspecify.annotations.Nullable;

/**
 * The two trials of one replicate of a task. A side is null until it has its result.
 *
 * @param invalid why it is no evidence. Null also where there is no incumbent
 */
public record Pair(
    String task,
    int replicate,
    @Nullable Trial incumbent,
    @Nullable Trial candidate,
    @Nullable Invalidity invalid) {

  static Pair of(Plan plan, int number, @Nullable Trial incumbent, @Nullable Trial candidate) {
    return new Pair(
        plan.task(number).name(),
        number / plan.tasks().size() + 1,
        incumbent,
        candidate,
        plan.incumbent() == null ? null : Invalidity.of(incumbent, candidate).orElse(null));
  }
}
