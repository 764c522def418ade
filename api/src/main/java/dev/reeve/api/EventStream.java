package dev.reeve.api;

import dev.reeve.assembly.TelegramFeature;
import dev.reeve.control.conversation.EventFeed;
import dev.reeve.record.journal.Delta;
import dev.reeve.record.journal.StoredEvent;
import dev.reeve.record.session.SessionId;
import java.io.IOException;
import java.time.Duration;

/** Writes one session's events in the server-sent event format. */
final class EventStream implements EventFeed.Reader {
  private final SessionId session;
  private final ServerSentEvents out;
  private final TelegramFeature telegram;

  EventStream(SessionId session, ServerSentEvents out, TelegramFeature telegram) {
    this.telegram = telegram;
    this.session = session;
    this.out = out;
  }

  @Override
  public void stored(StoredEvent event) throws IOException {
    write(Frame.of(session, event));
    if (telegram.isOn() && event.type().equals("turn.ended")) {
      out.flush();
      telegram.witnessed(session, event.turn());
    }
  }

  @Override
  public void live(Delta delta) throws IOException {
    write(Frame.of(session, delta));
  }

  @Override
  public Duration caughtUp() throws IOException {
    return out.keepAlive();
  }

  private void write(Frame frame) throws IOException {
    out.send(frame.sequence(), frame);
  }
}
