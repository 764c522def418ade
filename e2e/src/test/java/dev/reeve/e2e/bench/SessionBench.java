package dev.reeve.e2e.bench;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.bench.Goal.FLAT;
import static dev.reeve.e2e.bench.Goal.NONE;
import static dev.reeve.e2e.bench.Measure.pause;
import static dev.reeve.e2e.bench.Measure.sizes;
import static dev.reeve.e2e.bench.Measure.typical;

import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.rig.Session;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a call and a turn cost as one session grows, and beside readers that have stopped. */
@Order(11)
@ExtendWith(Stand.Shared.class)
final class SessionBench {
  private static final int CALLS = Size.of(10, 100);

  @Test
  void run(Stand stand) throws IOException {
    stand.warmUp();
    length(stand, Stand.NARROW, "compacted as usual", FLAT);
    // The request itself grows here, since it holds the whole conversation.
    length(stand, Stand.WIDE, "never compacted", NONE);
    stalledReaders(stand);
  }

  private static void length(Stand stand, String provider, String kind, Goal goal) {
    Session session = stand.reeve.session(stand.role(provider));
    stand.play(session, Play.chat());
    for (int events : sizes(60, 1_000)) {
      while (session.show().number("lastSequence") < events) {
        stand.play(session, Play.batches(Size.of(25, 100), Stand::effect));
      }
      Table.Column column = stand.table.at(events, "events in the session");
      column.millis(
          "A call, " + kind, stand.play(session, Play.of(CALLS, Stand::effect)).perCall(), goal);
      column.millis(
          "A turn without a call, " + kind,
          typical(9, () -> stand.play(session, Play.chat())),
          goal);
    }
  }

  private static void stalledReaders(Stand stand) throws IOException {
    Session session = stand.reeve.session(stand.role(Stand.NARROW));
    // More than a socket's buffers hold.
    String filler = "x".repeat(8_000);
    stand.play(session, Play.of(Size.of(10, 300), () -> Call.fileIssue(unique(filler))));
    stand.play(session, Play.of(CALLS, Stand::effect));
    for (int readers : sizes(1, 5)) {
      double alone = stand.play(session, Play.of(CALLS, Stand::effect)).perCall();
      List<Socket> stalled = new ArrayList<>();
      while (stalled.size() < readers) {
        stalled.add(Streams.stalled(stand.reeve.api(), session.path() + "/events"));
      }
      pause(30.0 * readers);
      double beside = stand.play(session, Play.of(CALLS, Stand::effect)).perCall();
      stand
          .table
          .at(readers, "stalled SSE readers")
          .ratio("A call of their session, against one with none", beside / alone, FLAT);
      for (Socket socket : stalled) {
        socket.close();
      }
    }
  }
}
