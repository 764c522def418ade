package dev.reeve.control.conversation;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.reeve.base.json.Json;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.StoredEvent;
import dev.reeve.record.session.Session;
import dev.reeve.record.session.SessionId;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;

/** Writes a session's whole conversation out, holding one turn in memory at a time. */
public final class Exports {
  /** Who is to read it. */
  public enum Format {
    MARKDOWN,
    JSON
  }

  private static final int PAGE = 500;

  private final Journal journal;

  public Exports(Journal journal) {
    this.journal = journal;
  }

  public void write(Session session, Format format, Writer out) throws IOException {
    boolean json = format == Format.JSON;
    out.write(
        json ? "{\"session\":" + Json.write(session) + ",\"turns\":[" : Markdown.heading(session));
    PeekingIterator<StoredEvent> events =
        Iterators.peekingIterator(Iterators.concat(pages(session)));
    while (events.hasNext()) {
      List<StoredEvent> ofTurn = new ArrayList<>(List.of(events.next()));
      while (events.hasNext() && events.peek().turn() == ofTurn.getFirst().turn()) {
        ofTurn.add(events.next());
      }
      ExportedTurn turn = ExportedTurn.of(ofTurn);
      out.write(json ? Json.write(turn) + (events.hasNext() ? "," : "") : Markdown.of(turn));
    }
    out.write(json ? "]}\n" : "");
    out.flush();
  }

  /** Sequences have no gaps, so each page's start is known. */
  private Iterator<Iterator<StoredEvent>> pages(Session session) {
    String owner = new SessionId(session.id()).owner();
    long last = session.lastSequence();
    return LongStream.iterate(0, after -> after < last, after -> after + PAGE)
        .mapToObj(
            after -> journal.read(owner, after, (int) Math.min(PAGE, last - after)).iterator())
        .iterator();
  }
}
