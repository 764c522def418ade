package dev.reeve.cli.screen;

import dev.reeve.cli.screen.Screen.Style;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Chosen facts of a resource: as columns for a list, and as labelled lines for one. */
public final class Table {
  private record Column(String title, Function<JsonNode, String> value) {}

  private static final int WIDEST_CELL = 140;
  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");

  private final List<Column> columns = new ArrayList<>();

  public Table column(String title, Function<JsonNode, String> value) {
    columns.add(new Column(title, value));
    return this;
  }

  public Table column(String title, String field) {
    return column(title, item -> text(item.path(field)));
  }

  public Table timeColumn(String title, String field) {
    return column(title, item -> localTime(item.path(field)));
  }

  public void printList(Screen screen, List<JsonNode> items) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(columns.stream().map(column -> column.title.toUpperCase(Locale.ROOT)).toList());
    for (JsonNode item : items) {
      rows.add(columns.stream().map(c -> Text.brief(c.value.apply(item), WIDEST_CELL)).toList());
    }
    int[] widths = new int[columns.size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    Style style = Style.STRONG;
    for (List<String> row : rows) {
      var line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append(row.get(i)).repeat(' ', widths[i] - row.get(i).length() + 2);
      }
      screen.line(style, line.toString().stripTrailing());
      style = Style.NORMAL;
    }
  }

  public void printOne(Screen screen, JsonNode item) {
    int width = columns.stream().mapToInt(column -> column.title.length()).max().orElse(0) + 2;
    for (Column column : columns) {
      String value = column.value.apply(item).strip();
      if (!value.isEmpty()) {
        screen.write(Style.FAINT, column.title + " ".repeat(width - column.title.length()));
        screen.write(Style.NORMAL, value.replace("\n", "\n" + " ".repeat(width)) + "\n");
      }
    }
  }

  public static String localTime(JsonNode instant) {
    return instant.isString()
        ? TIME.format(Instant.parse(instant.asString()).atZone(ZoneId.systemDefault()))
        : "";
  }

  static String text(JsonNode value) {
    if (!value.isArray()) {
      return value.asString("");
    }
    var joined = new StringJoiner(", ");
    value.forEach(element -> joined.add(element.asString("")));
    return joined.toString();
  }
}
