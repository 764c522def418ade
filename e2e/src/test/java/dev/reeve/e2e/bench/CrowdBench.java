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
  private static final double THINKING = 2_000;
  private static final double TIMED_FOR = 3_000;

  @Test
  void run(Stand stand) {
    stand.warmUp();
    List<Integer> sizes = Measure.sizes(3, 100);
    // The smaller crowd has shorter turns to save time, which makes its figure the worse.
    measure(stand, sizes.getFirst(), Size.of(1, 4));
    measure(stand, sizes.getLast(), Size.of(2, 25));
  }

  private static void measure(Stand stand, int inFlight, int calls) {
    String role = stand.role(Stand.WIDE);
    double length = (calls + 1) * THINKING;
    double began = now();
    double timedUntil = began + length + TIMED_FOR;
    // Turns that have fallen far behind are cut short, and judged by the calls that they made.
    double lastCall = timedUntil + 1.25 * length;
    List<CompletableFuture<Double>> timed = new ArrayList<>();
    for (int arrival = 0;
        now() < timedUntil
            || (now() < lastCall && !timed.stream().allMatch(CompletableFuture::isDone));
        arrival++) {
      double due = began + arrival * length / inFlight;
      pause(due - now());
      var turn =
          CompletableFuture.supplyAsync(
              () -> addedPercent(stand, role, calls, lastCall), Thread::startVirtualThread);
      if (arrival >= inFlight && due < timedUntil) {
        timed.add(turn);
      }
    }
    double added = median(timed.stream().map(CompletableFuture::join).toList());
    stand
        .table
        .at(inFlight, "sessions in flight")
        .put("Added to the median turn", added, "%", Goal.atMost(5));
  }

  private static double addedPercent(Stand stand, String role, int calls, double lastCall) {
    var play =
        new Play(step -> {
          pause(THINKING);
          return step < calls && now() < lastCall
              ? Reply.calls(Stand.effect())
              : Reply.say(Play.ANSWER);
        });
    double took = time(() -> stand.play(stand.reeve.session(role), play));
    return 100 * (took / (play.requests().size() * THINKING) - 1);
  }
}
