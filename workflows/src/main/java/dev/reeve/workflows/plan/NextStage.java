package dev.reeve.workflows.plan;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a plan's workflow does after an activity.
 *
 * @param stage null once the plan is closed
 * @param approvalId the card that it waits on first
 * @param rest how long it waits first, with no card
 */
public record NextStage(
    @Nullable Stage stage, @Nullable String approvalId, @Nullable Duration rest) {
  public static final NextStage NONE = new NextStage(null, null, null);

  public static NextStage now(Stage stage) {
    return new NextStage(stage, null, null);
  }
}
