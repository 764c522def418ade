package dev.reeve.control.conversation;

import dev.reeve.record.session.SessionId;

/** Something done to one session. */
@FunctionalInterface
public interface SessionWork {
  void on(SessionId session) throws InterruptedException;
}
