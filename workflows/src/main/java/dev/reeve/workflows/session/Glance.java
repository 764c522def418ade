package dev.reeve.workflows.session;

import org.jspecify.annotations.Nullable;

/**
 * What a workflow learns of its session before it schedules an activity.
 *
 * @param standing where the session stands, if there is nothing for an activity to do
 * @param running whether a head start has outlasted the glance
 * @param leased whether that needs no activity, because its worker will wake the workflow
 */
public record Glance(@Nullable Standing standing, boolean running, boolean leased) {
  public static final Glance IDLE = new Glance(true);
  public static final Glance DUE = new Glance(false);
  public static final Glance RUNNING = new Glance(null, true, false);
  public static final Glance LEASED = new Glance(null, true, true);

  /** Older histories hold this alone, which Jackson reads through this constructor. */
  public Glance(boolean idle) {
    this(idle ? Standing.of(Progress.IDLE) : null, false, false);
  }

  public static Glance parkedOn(String approvalId) {
    return new Glance(new Standing(Progress.PARKED, approvalId, null), false, false);
  }
}
