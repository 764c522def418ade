package dev.reeve.resource.breaker;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the time of a reset from a provider's sentence. A time without a zone is in UTC. */
final class ResetWords {
  private static final int LONGEST = 4_000;

  /** Seconds are cut off and clocks differ, so a time that has just passed is not tomorrow's. */
  private static final Duration GRACE = Duration.ofMinutes(10);

  private static final Pattern EPOCH = Pattern.compile("\\|(\\d{10,13})\\b");
  private static final Pattern LEAD =
      Pattern.compile(
          "(?i)\\b(?:resets?|try again|retry|regain access|available again)"
              + "(?: (?:at|on|in|after))?:? ");
  private static final Pattern SPAN =
      Pattern.compile(
          "(?i)\\G(?:, | and | )?(\\d{1,6}(?:\\.\\d{1,9})?) ?"
              + "(ms|d(?:ays?)?|h(?:(?:ou)?rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z])");
  private static final Pattern MOMENT =
      Pattern.compile(
          """
          (?ix)
          (?:(?<weekday>mon|tue|wed|thu|fri|sat|sun|tomorrow|today)(?:s|rs|(?:s|nes|rs|ur)?day)?\\b,?\\ ?)?
          (?:(?<iso>\\d{4}-\\d\\d-\\d\\d)T?
            |(?<month>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?
              \\ (?<day>\\d\\d?)(?:st|nd|rd|th)?\\b(?:,?\\ (?<year>\\d{4}))?)?
          ,?\\ ?(?:at\\ )?
          (?:(?<hour>\\d\\d?)(?=:\\d|\\ ?[ap]\\.?m\\b)(?::(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:\\.\\d+)?)?)?
            (?:\\ ?(?<half>[ap])\\.?m\\b\\.?)?)?
          (?:\\ ?\\((?<zone>[\\w/+:-]+)\\)
            |\\ ?(?<bare>(?-i:Z\\b|[+-]\\d\\d:?\\d\\d|(?:UTC|GMT)(?:[+-]\\d\\d?(?::\\d\\d)?)?|[A-Z]{3,4}\\b)))?
          """);

  /** The abbreviations that mean one thing wherever they are used. */
  private static final Map<String, String> ZONES =
      Map.of(
          "PST", "-08:00", "PDT", "-07:00", "EST", "-05:00", "EDT", "-04:00", "CET", "+01:00",
          "CEST", "+02:00", "JST", "+09:00");

  private ResetWords() {}

  static Optional<Instant> read(String words, Instant now) {
    String text =
        words.substring(0, Math.min(words.length(), LONGEST)).replaceAll("[\\s\\h]+", " ");
    Matcher epoch = EPOCH.matcher(text);
    if (epoch.find()) {
      return Resets.epoch(epoch.group(1));
    }
    return LEAD.matcher(text)
        .results()
        .map(lead -> text.substring(lead.end()))
        .flatMap(rest -> span(rest).map(now::plus).or(() -> moment(rest, now)).stream())
        .findFirst();
  }

  private static Optional<Duration> span(String text) {
    return SPAN.matcher(text)
        .results()
        .map(part -> Math.round(Double.parseDouble(part.group(1)) * milliseconds(part.group(2))))
        .map(Duration::ofMillis)
        .reduce(Duration::plus);
  }

  private static long milliseconds(String unit) {
    return unit.equalsIgnoreCase("ms")
        ? 1
        : switch (Character.toLowerCase(unit.charAt(0))) {
          case 'd' -> 86_400_000;
          case 'h' -> 3_600_000;
          case 'm' -> 60_000;
          default -> 1_000;
        };
  }

  /** The first instant that the words fit. An hour that the clocks repeat offers two. */
  private static Optional<Instant> moment(String text, Instant now) {
    Matcher said = MOMENT.matcher(text);
    if (!said.lookingAt()
        || Stream.of("weekday", "iso", "month", "hour")
            .allMatch(part -> said.group(part) == null)) {
      return Optional.empty();
    }
    try {
      ZoneId zone = zone(said.group("zone") != null ? said.group("zone") : said.group("bare"));
      LocalDate today = LocalDate.ofInstant(now, zone);
      LocalTime time = time(said);
      return today
          .minusDays(1)
          .datesUntil(today.plusDays(Resets.FURTHEST.toDays() + 1))
          .filter(dates(said, today))
          .map(date -> ZonedDateTime.of(date, time, zone))
          .flatMap(local -> Stream.of(local, local.withLaterOffsetAtOverlap()))
          .map(ZonedDateTime::toInstant)
          .filter(instant -> instant.isAfter(now.minus(GRACE)))
          .findFirst();
    } catch (DateTimeException notATime) {
      return Optional.empty();
    }
  }

  private static Predicate<LocalDate> dates(Matcher said, LocalDate today) {
    if (said.group("iso") != null) {
      return LocalDate.parse(said.group("iso"))::equals;
    }
    if (said.group("month") != null) {
      Month month = named(Month.values(), said.group("month"));
      return date ->
          date.getMonth() == month
              && date.getDayOfMonth() == number(said, "day")
              && (said.group("year") == null || date.getYear() == number(said, "year"));
    }
    String weekday = said.group("weekday");
    return switch (weekday == null ? "" : weekday.toLowerCase(Locale.ROOT)) {
      case "" -> _ -> true;
      case "today" -> today::equals;
      case "tomorrow" -> today.plusDays(1)::equals;
      default -> date -> date.getDayOfWeek() == named(DayOfWeek.values(), weekday);
    };
  }

  private static LocalTime time(Matcher said) {
    int hour = number(said, "hour");
    String half = said.group("half");
    if (half != null) {
      hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    }
    return LocalTime.of(hour, number(said, "minute"), number(said, "second"));
  }

  private static ZoneId zone(@Nullable String name) {
    return name == null ? ZoneOffset.UTC : ZoneId.of(name, ZONES);
  }

  private static int number(Matcher said, String part) {
    return said.group(part) == null ? 0 : Integer.parseInt(said.group(part));
  }

  private static <E extends Enum<E>> E named(E[] values, String start) {
    return Arrays.stream(values)
        .filter(value -> value.name().startsWith(start.toUpperCase(Locale.ROOT)))
        .findFirst()
        .orElseThrow();
  }
}
