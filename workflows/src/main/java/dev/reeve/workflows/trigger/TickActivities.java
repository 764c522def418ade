package dev.reeve.workflows.trigger;

import io.temporal.activity.ActivityInterface;

/** Safe to repeat. */
@ActivityInterface
public interface TickActivities {
  /** Starts the run of the calling workflow unless it has one, and says whether that is over. */
  boolean runTick(Tick tick);
}
