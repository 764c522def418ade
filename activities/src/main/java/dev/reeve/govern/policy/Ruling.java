package dev.reeve.govern.policy;

import dev.reeve.record.action.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * What the layers before the profile made of an action.
 *
 * @param verdict null if they leave it to the profile
 * @param obscure whether rules that might have allowed it could not see what it runs, so that a
 *     person must stand in for the policy model
 */
record Ruling(@Nullable Verdict verdict, boolean obscure) {
  static final Ruling NONE = new Ruling(null, false);
  static final Ruling OBSCURE = new Ruling(null, true);

  static Ruling of(Verdict verdict) {
    return new Ruling(verdict, false);
  }
}
