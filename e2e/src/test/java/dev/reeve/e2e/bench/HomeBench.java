package dev.reeve.e2e.bench;

import static dev.reeve.e2e.bench.Goal.FLAT;
import static dev.reeve.e2e.bench.Goal.NONE;
import static dev.reeve.e2e.bench.Goal.atMost;
import static dev.reeve.e2e.bench.Measure.median;
import static dev.reeve.e2e.bench.Measure.sizes;
import static dev.reeve.e2e.bench.Measure.time;
import static dev.reeve.e2e.bench.Measure.typical;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.rig.Api;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Starting, client commands, lists, search and catching up, as a home fills with sessions. */
@Order(1)
@ExtendWith(Stand.Shared.class)
final class HomeBench {
  private static final int TURNS = 4;
  private static final int EVENTS_IN_SESSION = 100;

  @Test
  void run(Stand stand) {
    Session original = stand.session();
    IntStream.range(0, TURNS).forEach(_ -> stand.play(original, Play.of(7, Stand::effect)));
    assertThat(original.show().number("lastSequence")).isEqualTo(EVENTS_IN_SESSION);
    int sessions = 0;
    for (int events : sizes(2_000, 100_000)) {
      stand.seed(copies(original.id(), sessions + 1, events / EVENTS_IN_SESSION));
      sessions = events / EVENTS_IN_SESSION;
      Table.Column column = stand.table.at(events, "events in the home");
      start(stand, column);
      read(stand.reeve.api(), column);
      commands(stand.reeve, column);
      var footprint = new Footprint(stand.reeve.server().process());
      column.put("The JVM's memory after that", footprint.megabytes(), " MB", atMost(400));
      column.put("Of which mapped files", footprint.mappedMegabytes(), " MB", NONE);
    }
  }

  private static void start(Stand stand, Table.Column column) {
    stand.reeve.server().close();
    double ready =
        time(() -> {
          stand.reeve.up();
          Wait.until("it is healthy", stand.reeve.api()::isHealthy);
        });
    column.seconds("`reeve up` is ready", ready, atMost(6));
    column.millis(
        "Its first turn, without a call",
        time(() -> stand.play(stand.session(), Play.chat())),
        NONE);
  }

  private static void commands(Reeve reeve, Table.Column column) {
    for (String command : List.of("status", "sessions list", "sessions show old-1")) {
      column.millis(
          "`reeve " + command.replace("old-1", "ID") + "`",
          median(Size.of(1, 5), () -> time(() -> reeve.run(command.split(" ")).expect(0))),
          atMost(300));
    }
  }

  private static void read(Api api, Table.Column column) {
    column.millis("A page of 20 sessions", page(api, "", 20), FLAT);
    column.millis("A search that all sessions match", page(api, "&query=Billing", 20), FLAT);
    // The start of the MD5 of old-1, which is the oldest and so the last to be reached.
    column.millis("A search that one matches", page(api, "&query=0c20d3c634", 1), FLAT);
    column.millis("SSE catch-up on 100 events", typical(30, () -> catchUp(api)), FLAT);
  }

  private static double page(Api api, String query, int items) {
    return typical(
        30,
        () ->
            assertThat(api.get("/sessions?limit=20" + query).expect(200).list("items"))
                .hasSize(items));
  }

  private static void catchUp(Api api) {
    Streams.readUntil(api, "/sessions/old-1/events", "id: " + EVENTS_IN_SESSION);
  }

  /** Copies a real session. Each copy's messages end with a word of their own. */
  private static String copies(String original, int first, int last) {
    return """
    create temporary table copies as select 'old-' || n as id from generate_series(%2$d, %3$d) n;
    insert into sessions overriding user value
      select (jsonb_populate_record(sessions, to_jsonb(copies))).*
      from copies, sessions where sessions.id = '%1$s';
    insert into journals (owner, epoch) select 'session/' || id, 100 from copies;
    insert into messages (session_id, input, id, turn, disposition, text)
      select copies.id, input, messages.id, turn, disposition,
        repeat('Fix the failing test of the billing export, and say what was wrong. ', 4)
        || md5(copies.id)
      from copies, messages where session_id = '%1$s';
    insert into events (owner, sequence, turn, type, data)
      select 'session/' || copies.id, event.* from copies, lateral (
        select sequence, turn, type, data from events where owner = 'session/%1$s' offset 0) event
    """
        .formatted(original, first, last);
  }
}
