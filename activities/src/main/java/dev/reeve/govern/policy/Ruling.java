package dev.reeve.govern.policy;

import dev.reeve.record.action.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * What a deterministic layer made of an action.
 *
 * @param verdict null if they leave it to the profile
 * @param forPerson whether what is left open must go to a person, never to the policy model
 */
record Ruling(@Nullable Verdict verdict, boolean forPerson) {
  static final Ruling NONE = new Ruling(null, false);
  static final Ruling OBSCURE = new Ruling(null, true);

  static Ruling of(Verdict verdict) {
    return new Ruling(verdict, false);
  }
}
