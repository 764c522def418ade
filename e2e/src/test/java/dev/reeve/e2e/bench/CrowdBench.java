package dev.reeve.e2e.bench;

import static dev.reeve.e2e.bench.Goal.atMost;
import static dev.reeve.e2e.bench.Measure.median;
import static dev.reeve.e2e.bench.Measure.now;
import static dev.reeve.e2e.bench.Measure.pause;
import static dev.reeve.e2e.bench.Measure.sizes;
import static dev.reeve.e2e.bench.Measure.time;
import static dev.reeve.e2e.bench.Measure.together;

import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.outside.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * What Reeve adds to a turn while many are in flight, and the model takes 2 s for each answer. Each
 * client takes one turn after another. Its first is cut short by a share of its own, so that turns
 * end at a steady rate as soon as the ramp is over.
 */
@Order(3)
@ExtendWith(Stand.Shared.class)
final class CrowdBench {
  private static final int THINKING = 2_000;

  /** Turns that begin between {@code from} and {@code to} are timed. */
  private record Crowd(
      Stand stand, String role, int calls, double from, double to, AtomicInteger open) {
    boolean isOver() {
      return now() > to && open.get() == 0;
    }

    /** Gives what Reeve added to each timed turn, in percent of the model's time. */
    List<Double> client(int firstCalls) {
      List<Double> added = new ArrayList<>();
      var _ = turn(firstCalls);
      while (!isOver()) {
        boolean timed = now() >= from && now() <= to;
        open.addAndGet(timed ? 1 : 0);
        try {
          double took = turn(calls);
          if (timed) {
            added.add(100 * (took / ((calls + 1) * THINKING) - 1));
          }
        } finally {
          open.addAndGet(timed ? -1 : 0);
        }
      }
      return added;
    }

    private double turn(int length) {
      var play =
          new Play(step -> {
            pause(isOver() ? 0 : THINKING);
            return step < length && !isOver()
                ? Reply.calls(Stand.effect())
                : Reply.say(Play.ANSWER);
          });
      return time(() -> stand.play(stand.reeve.session(role), play));
    }
  }

  @Test
  void run(Stand stand) {
    stand.warmUp();
    List<Integer> sizes = sizes(3, 100);
    // The smaller crowd has shorter turns to save time, which makes its figure the worse.
    measure(stand, sizes.getFirst(), Size.of(1, 3), 2_000);
    measure(stand, sizes.getLast(), Size.of(2, 25), Size.of(2_000, 12_000));
  }

  private static void measure(Stand stand, int clients, int calls, double ramp) {
    double steady = now() + ramp;
    var crowd =
        new Crowd(
            stand, stand.role(Stand.WIDE), calls, steady, steady + 4_000, new AtomicInteger());
    List<List<Double>> added =
        together(
            clients,
            clients,
            client -> {
              pause(ramp * client / clients);
              return crowd.client(client % (calls + 1));
            });
    stand
        .table
        .at(clients, "sessions in flight")
        .put(
            "Added to the median turn",
            median(added.stream().flatMap(List::stream).toList()),
            "%",
            atMost(5));
  }
}
