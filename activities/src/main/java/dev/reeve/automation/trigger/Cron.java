package dev.reeve.automation.trigger;

import dev.reeve.base.failure.Failure;
import java.time.LocalDateTime;
import java.time.Month;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The five fields of a crontab line, as the values that each matches. Temporal has a reader of its
 * own, but that needs a server, and wants both day fields to match where cron wants either.
 */
record Cron(
    SortedSet<Integer> minutes,
    SortedSet<Integer> hours,
    SortedSet<Integer> days,
    SortedSet<Integer> months,
    SortedSet<Integer> weekdays) {
  private record Field(String name, int least, int most, List<String> words) {
    int value(String text) {
      int named = words.indexOf(text);
      int value =
          named >= 0 ? least + named : text.matches("\\d{1,2}") ? Integer.parseInt(text) : -1;
      if (value < least || value > most) {
        throw invalid("the %s is from %d to %d, not %s.".formatted(name, least, most, text));
      }
      return value;
    }
  }

  private static final List<Field> FIELDS =
      List.of(
          new Field("minute", 0, 59, List.of()),
          new Field("hour", 0, 23, List.of()),
          new Field("day of the month", 1, 31, List.of()),
          new Field(
              "month",
              1,
              12,
              List.of("jan feb mar apr may jun jul aug sep oct nov dec".split(" "))),
          new Field("day of the week", 0, 7, List.of("sun mon tue wed thu fri sat".split(" "))));
  private static final Map<String, String> NICKNAMES =
      Map.of(
          "@hourly", "0 * * * *",
          "@daily", "0 0 * * *",
          "@weekly", "0 0 * * 0",
          "@monthly", "0 0 1 * *",
          "@yearly", "0 0 1 1 *");
  private static final Pattern PART =
      Pattern.compile("(?:\\*|(\\w+)(?:-(\\w+))?)(?:/([1-9]\\d?))?");

  /** The calendars of which any one must match. In each, all five fields must. */
  static List<Cron> parse(String line) {
    String lower = line.strip().toLowerCase(Locale.ROOT);
    List<String> texts = List.of(NICKNAMES.getOrDefault(lower, lower).split("\\s+"));
    if (texts.size() != FIELDS.size()) {
      throw invalid("expected minute, hour, day, month and weekday, as in \"30 3 * * mon-fri\".");
    }
    List<SortedSet<Integer>> sets = new ArrayList<>();
    for (Field field : FIELDS) {
      sets.add(values(field, texts.get(sets.size())));
    }
    if (sets.getLast().remove(7)) {
      sets.getLast().add(0);
    }
    var all = new Cron(sets.get(0), sets.get(1), sets.get(2), sets.get(3), sets.get(4));
    if (!texts.get(2).startsWith("*") && !texts.get(4).startsWith("*")) {
      return List.of(
          new Cron(all.minutes, all.hours, all.days, all.months, values(FIELDS.get(4), "0-6")),
          new Cron(all.minutes, all.hours, values(FIELDS.get(2), "*"), all.months, all.weekdays));
    }
    if (all.months.stream().allMatch(month -> Month.of(month).maxLength() < all.days.first())) {
      throw invalid("no such month has that day.");
    }
    return List.of(all);
  }

  boolean matches(LocalDateTime time) {
    return minutes.contains(time.getMinute())
        && hours.contains(time.getHour())
        && days.contains(time.getDayOfMonth())
        && months.contains(time.getMonthValue())
        && weekdays.contains(time.getDayOfWeek().getValue() % 7);
  }

  private static SortedSet<Integer> values(Field field, String text) {
    SortedSet<Integer> values = new TreeSet<>();
    for (String part : text.split(",", -1)) {
      Matcher range = PART.matcher(part);
      if (!range.matches()) {
        throw invalid("the " + field.name + " must be *, a value, a range or a list of those.");
      }
      int step = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
      int from = range.group(1) == null ? field.least : field.value(range.group(1));
      boolean single = range.group(1) != null && range.group(3) == null;
      int to = range.group(2) != null ? field.value(range.group(2)) : single ? from : field.most;
      // As in fri-sun.
      to = to == 0 && from > 0 && field.most == 7 ? 7 : to;
      if (to < from) {
        throw invalid("the range " + part + " runs backwards.");
      }
      for (int value = from; value <= to; value += step) {
        values.add(value);
      }
    }
    return values;
  }

  private static Failure invalid(String problem) {
    return Failure.invalid("invalid_cron", problem);
  }
}
