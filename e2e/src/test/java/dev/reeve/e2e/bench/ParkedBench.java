package dev.reeve.e2e.bench;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.bench.Goal.FLAT;
import static dev.reeve.e2e.bench.Goal.NONE;
import static dev.reeve.e2e.bench.Goal.atMost;
import static dev.reeve.e2e.bench.Measure.pause;
import static dev.reeve.e2e.bench.Measure.sizes;
import static dev.reeve.e2e.bench.Measure.time;
import static dev.reeve.e2e.bench.Measure.together;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What turns hold while each waits on a card of its own, and that all of them go on. */
@Order(12)
@ExtendWith(Stand.Shared.class)
final class ParkedBench {
  /** Ten thousand take as long as all other benchmarks together. */
  private static final int USUAL = Boolean.getBoolean("bench.alone") ? 1_000 : 100;

  private static final int CLIENTS = 24;

  /** Temporal looks at each activity once more, when its heartbeat would have been overdue. */
  private static final Duration SETTLING = Duration.ofSeconds(Size.of(1, 11));

  /** One round of the sweeps. */
  private static final Duration WATCH = Duration.ofSeconds(Size.of(1, 15));

  private record Parked(String issue, Card card) {}

  @Test
  void run(Stand stand) {
    stand.warmUp();
    String role =
        stand.role(Stand.WIDE, "rules: [{ tool: mcp__tracker__delete_issue, effect: ask }]");
    var footprint = new Footprint(stand.reeve.server().process());
    List<Parked> parked = new ArrayList<>();
    for (int cards : sizes(5, USUAL)) {
      int more = cards - parked.size();
      double took = time(() -> parked.addAll(together(CLIENTS, more, _ -> park(stand, role))));
      pause(SETTLING);
      Table.Column column = stand.table.at(cards, "parked approvals");
      column.millis("Parking, for each", took / more, FLAT);
      column.put("Idle, of one core", footprint.load(WATCH), "%", atMost(3));
      column.put("The JVM's threads", footprint.threads(), "", FLAT);
      column.put("Its processes", footprint.processes(), "", FLAT);
      column.put("Its memory", footprint.megabytes(), " MB", atMost(400));
      column.put("Of it, mapped files", footprint.mappedMegabytes(), " MB", NONE);
    }
    assertThat(parked).allMatch(turn -> stand.reeve.tracker().effects(turn.issue()) == 0);

    double took = time(() -> resume(stand.reeve, parked));

    assertThat(parked).allMatch(turn -> stand.reeve.tracker().effects(turn.issue()) == 1);
    stand
        .table
        .at(parked.size(), "parked approvals")
        .millis("All resume and end, for each", took / parked.size(), NONE);
  }

  private static Parked park(Stand stand, String role) {
    String issue = unique("issue");
    String cue = stand.model.cue(Play.of(1, () -> Call.deleteIssue(issue)));
    return new Parked(issue, stand.reeve.session(role).park(cue));
  }

  private static void resume(Reeve reeve, List<Parked> parked) {
    together(
        CLIENTS,
        parked.size(),
        index -> {
          Parked turn = parked.get(index);
          turn.card().approve();
          Wait.until("it has its effect", () -> reeve.tracker().effects(turn.issue()) > 0);
          return turn;
        });
    Wait.until(
        "all have ended",
        () -> {
          Json sessions = reeve.api().get("/status").expect(200).at("sessions");
          return sessions.number("running") + sessions.number("waiting") == 0;
        });
  }
}
