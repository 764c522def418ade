package dev.reeve.record.journal;

/** What the bus carries about an owner's journal. */
public final class Topics {
  private Topics() {}

  /** A message has begun a turn. Only the process that stored it hears of that. */
  public static String begun(String owner) {
    return "begun " + owner;
  }

  /** New events are stored. */
  public static String stored(String owner) {
    return "stored " + owner;
  }

  /** A {@link Delta}, as JSON. */
  public static String delta(String owner) {
    return "delta " + owner;
  }

  /** The writer has let go: the turn ended or parked. */
  public static String released(String owner) {
    return "released " + owner;
  }

  /** The epoch in the payload has been claimed, so the holders of earlier ones must give up. */
  public static String claimed(String owner) {
    return "claimed " + owner;
  }

  /** A card that the owner waits on is settled. */
  public static String decided(String owner) {
    return "decided " + owner;
  }

  /** A message for the running turn is stored. */
  public static String steered(String owner) {
    return "steered " + owner;
  }
}
