package dev.reeve.control.admission;

import dev.reeve.record.session.Admission;
import dev.reeve.record.session.SessionLabel;
import org.jspecify.annotations.Nullable;

/**
 * Rules on the messages of the sessions that it selects, before they are stored. A Spring
 * application that embeds Reeve declares one as a bean. If {@link #selects} or {@link #decide}
 * throws, the message is refused.
 */
public interface Admitter {
  /** A message whose place is reserved. */
  record Request(String sessionId, String text, Admission admission) {}

  /** A message that is now stored, with the admission that its request had. */
  record Admitted(String sessionId, String messageId, Admission admission) {}

  /**
   * The answer to a request.
   *
   * @param reason for a denial, shown to the sender
   */
  record Decision(boolean allowed, @Nullable String reason) {
    public static final Decision ALLOW = new Decision(true, null);

    public static Decision deny(@Nullable String reason) {
      return new Decision(false, reason);
    }
  }

  /** Called for every message, under its session's lock, so it must not block. */
  boolean selects(SessionLabel session);

  /** May block. It is interrupted when its time is up, or the sender has gone. */
  Decision decide(Request request) throws InterruptedException;

  /** Called at least once for each message that was stored, and for three days if it throws. */
  default void admitted(Admitted message) throws InterruptedException {}
}
