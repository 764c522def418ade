package dev.reeve.e2e.bench;

import static dev.reeve.e2e.bench.Measure.median;
import static dev.reeve.e2e.bench.Measure.now;
import static dev.reeve.e2e.bench.Measure.pause;
import static dev.reeve.e2e.bench.Measure.time;

import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.outside.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * What Reeve adds to a turn while many are in flight, and the model takes 2 s for each answer. New
 * sessions arrive at the steady rate that keeps so many in flight, so the ramp lasts for one turn.
 * It comes last, since it leaves turns running.
 */
@Order(14)
@ExtendWith(Stand.Shared.class)
final class CrowdBench {
  private static final String ADDED = "Added to the median turn";
  private static final double THINKING = 2_000;
  private static final double TIMED_FOR = 3_000;

  @Test
  void run(Stand stand) {
    stand.warmUp();
    List<Integer> sizes = Measure.sizes(3, 100);
    // The smaller crowds have shorter turns to save time, which makes their figures the worse.
    measure(stand, ADDED, sizes.getFirst(), Size.of(1, 4));
    measure(stand, ADDED + ", in between", 3 * sizes.getFirst(), Size.of(1, 9));
    measure(stand, ADDED, sizes.getLast(), Size.of(2, 25));
  }

  private static void measure(Stand stand, String what, int inFlight, int calls) {
    String role = stand.role(Stand.WIDE);
    double length = (calls + 1) * THINKING;
    double began = now();
    double timedUntil = began + length + TIMED_FOR;
    double givingUp = timedUntil + 1.25 * length;
    List<CompletableFuture<Double>> timed = new ArrayList<>();
    for (int arrival = 0;
        now() < timedUntil
            || (now() < givingUp && !timed.stream().allMatch(CompletableFuture::isDone));
        arrival++) {
      double due = began + arrival * length / inFlight;
      pause(due - now());
      var turn =
          CompletableFuture.supplyAsync(() -> turn(stand, role, calls), Thread::startVirtualThread);
      if (arrival >= inFlight && due < timedUntil) {
        timed.add(turn);
      }
    }
    double took = median(timed.stream().map(turn -> turn.getNow(Table.GAVE_UP)).toList());
    stand
        .table
        .at(inFlight, "sessions in flight")
        .put(what, 100 * (took / length - 1), "%", Goal.atMost(5));
  }

  private static double turn(Stand stand, String role, int calls) {
    var play =
        new Play(step -> {
          pause(THINKING);
          return step < calls ? Reply.calls(Stand.effect()) : Reply.say(Play.ANSWER);
        });
    return time(() -> stand.play(stand.reeve.session(role), play));
  }
}
