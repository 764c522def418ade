package dev.reeve.govern.gate;

/** Thrown through a tool that must wait. Whoever runs the tool parks the turn on it. */
public final class Suspension extends RuntimeException {
  private final transient Ruling.Parked on;

  Suspension(Ruling.Parked on) {
    super(null, null, false, false);
    this.on = on;
  }

  public Ruling.Parked on() {
    return on;
  }
}
