package dev.reeve.e2e.bench;

import static java.util.stream.Collectors.joining;

import dev.reeve.e2e.base.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The figures of one run, kept in target/bench.md as they come. A row holds both its sizes. */
final class Table {
  /** The figure of what did not end in time. */
  static final double GAVE_UP = Double.POSITIVE_INFINITY;

  private static final Path FILE = Path.of("target", "bench.md");
  private static final String HEAD =
      """
      | What | Sizes | Usual | Ten times | Ratio | Goal |
      | --- | --- | --: | --: | --: | --- |
      """;

  private record Row(
      String what, String of, String unit, Goal goal, List<Integer> sizes, List<Double> figures) {
    String text() {
      boolean both = figures.size() > 1;
      return "| %s | %s %s | %s | %s | %s | %s |\n"
          .formatted(
              what,
              sizes.stream().map(Table::grouped).collect(joining(" and ")),
              of,
              cell(figures.getFirst()),
              both ? cell(figures.getLast()) : "",
              both && figures.getFirst() > 0 && !figures.contains(GAVE_UP)
                  ? rounded(figures.getLast() / figures.getFirst())
                  : "",
              goal.verdict(figures, unit));
    }

    private String cell(double figure) {
      return Double.isFinite(figure) ? rounded(figure) + unit : "gave up";
    }
  }

  /** Takes the figures of one size. */
  final class Column {
    private final int size;
    private final String of;

    private Column(int size, String of) {
      this.size = size;
      this.of = of;
    }

    void millis(String what, double figure, Goal goal) {
      put(what, figure, " ms", goal);
    }

    void seconds(String what, double millis, Goal goal) {
      put(what, millis / 1_000, " s", goal);
    }

    void ratio(String what, double figure, Goal goal) {
      put(what, figure, "×", goal);
    }

    void put(String what, double figure, String unit, Goal goal) {
      Row row =
          rows.computeIfAbsent(
              what, _ -> new Row(what, of, unit, goal, new ArrayList<>(), new ArrayList<>()));
      row.sizes().add(size);
      row.figures().add(figure);
      String text = rows.values().stream().map(Row::text).collect(joining("", HEAD, ""));
      Unchecked.get(() -> Files.writeString(FILE, text));
    }
  }

  private final Map<String, Row> rows = new LinkedHashMap<>();

  Column at(int size, String of) {
    return new Column(size, of);
  }

  private static String grouped(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  static String rounded(double figure) {
    return Math.abs(figure) >= 10 || figure == Math.rint(figure)
        ? grouped(Math.round(figure))
        : String.format(Locale.ROOT, Math.abs(figure) < 1 ? "%.2f" : "%.1f", figure);
  }
}
