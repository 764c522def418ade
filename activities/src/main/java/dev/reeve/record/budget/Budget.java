package dev.reeve.record.budget;

/** The most that a role may spend: in one turn, and over all its sessions in one UTC day. */
public record Budget(Limits turn, Limits day) {
  public static final long UNLIMITED = Long.MAX_VALUE;

  /** What a role gets when it states no budget. */
  public static final Budget DEFAULT =
      new Budget(new Limits(500, UNLIMITED, UNLIMITED), new Limits(5_000, 500_000_000, 50_000_000));

  /** Whether a model that is never charged for would be without any limit. */
  boolean limitsOnlyMoney() {
    return Math.min(turn.microUsd(), day.microUsd()) < UNLIMITED
        && Math.min(Math.min(turn.calls(), day.calls()), Math.min(turn.tokens(), day.tokens()))
            == UNLIMITED;
  }

  /** Money is in millionths of a dollar. */
  public record Limits(long calls, long tokens, long microUsd) {}
}
