package dev.reeve.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.assembly.TelegramFeature;
import dev.reeve.base.json.Json;
import dev.reeve.control.conversation.EventFeed;
import dev.reeve.record.journal.Delta;
import dev.reeve.record.journal.StoredEvent;
import dev.reeve.record.session.SessionId;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;

/** Writes one session's events in the server-sent event format. */
final class EventStream implements EventFeed.Reader {
  private static final Duration HEARTBEAT = Duration.ofSeconds(15);

  private final SessionId session;
  private final OutputStream out;
  private final TelegramFeature telegram;
  private long heartbeatDue = System.nanoTime();

  EventStream(SessionId session, OutputStream out, TelegramFeature telegram) {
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
    long now = System.nanoTime();
    if (now - heartbeatDue >= 0) {
      heartbeatDue = now + HEARTBEAT.toNanos();
      out.write(": heartbeat\n\n".getBytes(UTF_8));
    }
    out.flush();
    return Duration.ofNanos(heartbeatDue - now);
  }

  private void write(Frame frame) throws IOException {
    out.write(
        ("id: " + frame.sequence() + "\nevent: reeve.live\ndata: " + Json.write(frame) + "\n\n")
            .getBytes(UTF_8));
  }
}
