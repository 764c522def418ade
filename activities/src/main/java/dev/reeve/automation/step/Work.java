package dev.reeve.automation.step;

import dev.reeve.base.db.Words;

/**
 * What a step does.
 *
 * @param target the command, tool, scenario, events or duration, which no input can change
 * @param task the rest, which is filled in when the step begins
 */
public record Work(Kind kind, String target, Template task) {
  /** Each is written with the key of its name. */
  public enum Kind {
    PROMPT,
    RUN,
    TOOL,
    APPROVAL,
    SIGN_OFF,
    SCENARIO,
    EVENT,
    SLEEP,
    SET,
    NOTHING;

    public String key() {
      return Words.of(this).replace('_', '-');
    }

    /** Whether it is a turn of a session, under a role. */
    public boolean isTurn() {
      return this == PROMPT || this == RUN || this == TOOL;
    }
  }
}
