package dev.reeve.e2e.bench;

import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.base.Unchecked;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sizes, clocks and medians. Every time is in milliseconds. */
final class Measure {
  private Measure() {}

  /** The usual size and ten times that. A run for debugging starts from the small one. */
  static List<Integer> sizes(int small, int usual) {
    int first = Size.of(small, usual);
    return List.of(first, 10 * first);
  }

  static double now() {
    return System.nanoTime() / 1e6;
  }

  static double time(Runnable work) {
    double began = now();
    work.run();
    return now() - began;
  }

  /** The median of so many runs, after as many to warm up. */
  static double typical(int runs, Runnable work) {
    int count = Size.of(Math.min(runs, 3), runs);
    IntStream.range(0, count).forEach(_ -> work.run());
    return median(count, () -> time(work));
  }

  static double median(int runs, Supplier<Double> figure) {
    return median(Stream.generate(figure).limit(runs).toList());
  }

  static double median(Collection<Double> figures) {
    return figures.stream().sorted().toList().get(figures.size() / 2);
  }

  /** The median time from each of these moments to the next. */
  static double pace(List<Double> moments) {
    return median(
        IntStream.range(1, moments.size())
            .mapToObj(index -> moments.get(index) - moments.get(index - 1))
            .toList());
  }

  /** Does the work for each number below the count, with so many clients at once. */
  static <T> List<T> together(int clients, int count, IntFunction<T> work) {
    try (var threads = Executors.newFixedThreadPool(clients, Thread.ofVirtual().factory())) {
      List<Future<T>> results = new ArrayList<>();
      IntStream.range(0, count).forEach(n -> results.add(threads.submit(() -> work.apply(n))));
      return results.stream().map(result -> Unchecked.get(result::get)).toList();
    }
  }

  static void pause(double millis) {
    pause(Duration.ofMillis(Math.round(millis)));
  }

  static void pause(Duration time) {
    Unchecked.get(() -> {
      Thread.sleep(time);
      return time;
    });
  }
}
