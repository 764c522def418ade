package dev.reeve.e2e.bench;

import static dev.reeve.e2e.bench.Goal.atMost;
import static dev.reeve.e2e.bench.Measure.now;
import static dev.reeve.e2e.bench.Measure.pause;
import static dev.reeve.e2e.bench.Measure.sizes;

import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Reply;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** How soon turns go on after Reeve and its servers were killed in the middle of a model call. */
@Order(2)
@ExtendWith(Stand.Shared.class)
final class RecoveryBench {
  @Test
  void run(Stand stand) {
    String role = stand.role(Stand.WIDE);
    for (int turns : sizes(1, 10)) {
      List<Play> plays = Stream.generate(RecoveryBench::cutOff).limit(turns).toList();
      plays.forEach(play -> stand.reeve.session(role).send(stand.model.cue(play)));
      awaitRequests(plays, 1);
      stand.reeve.kill();

      stand.reeve.up();
      double available = now();
      awaitRequests(plays, 2);

      double last = plays.stream().mapToDouble(play -> play.requests().get(1)).max().orElseThrow();
      stand
          .table
          .at(turns, "turns killed")
          .seconds("All move again, once a worker is up", last - available, atMost(15));
    }
  }

  private static Play cutOff() {
    return new Play(step -> {
      pause(step == 0 ? Wait.PATIENCE : Duration.ZERO);
      return Reply.say(Play.ANSWER);
    });
  }

  private static void awaitRequests(List<Play> plays, int count) {
    Wait.until(
        "each model has request " + count,
        () -> plays.stream().allMatch(play -> play.requests().size() >= count));
  }
}
