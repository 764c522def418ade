package dev.reeve.workflows.session;

/**
 * What a workflow learns of its session before it schedules an activity.
 *
 * @param running whether a head start has outlasted the glance
 * @param leased whether that needs no activity, because its worker will wake the workflow
 */
public record Glance(boolean idle, boolean running, boolean leased) {
  public static final Glance IDLE = new Glance(true);
  public static final Glance DUE = new Glance(false);
  public static final Glance RUNNING = new Glance(false, true, false);
  public static final Glance LEASED = new Glance(false, true, true);

  /** Older histories hold this alone, which Jackson reads through this constructor. */
  public Glance(boolean idle) {
    this(idle, false, false);
  }
}
