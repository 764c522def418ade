package dev.reeve.record.budget;

/** The most that a role may spend: in one turn, and over all its sessions in one UTC day. */
public record Budget(Limits turn, Limits day) {
  public static final long UNLIMITED = Long.MAX_VALUE;

  /** What a role gets when it states no budget. */
  public static final Budget DEFAULT =
      new Budget(new Limits(500, UNLIMITED, UNLIMITED), new Limits(5_000, 500_000_000, 50_000_000));

  /** Money is in millionths of a dollar. */
  public record Limits(long calls, long tokens, long microUsd) {}
}
