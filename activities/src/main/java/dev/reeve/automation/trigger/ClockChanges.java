package dev.reeve.automation.trigger;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a zone's changes of the clock do to a cron line with set hours. Temporal matches the clock
 * as it reads, so it would leave out a time that is skipped, and tick twice for one that is
 * repeated.
 */
record ClockChanges(List<Cron> calendars, ZoneId zone) {
  private static final int YEARS = 5;

  /** What the clock reads at this instant, if it reads that twice. */
  Optional<LocalDateTime> repeatedTime(Instant instant) {
    return Optional.of(LocalDateTime.ofInstant(instant, zone))
        .filter(time -> zone.getRules().getValidOffsets(time).size() > 1);
  }

  /**
   * The end of each gap that swallows a tick, for at least five years to come. The list changes
   * only that often, since an update of a schedule drops the ticks that it has yet to catch up on.
   */
  List<LocalDateTime> makeUps(Year now) {
    Year first = Year.of(now.getValue() / YEARS * YEARS);
    return Stream.iterate(
            zone.getRules().nextTransition(first.atDay(1).atStartOfDay(zone).toInstant()),
            Objects::nonNull,
            change -> zone.getRules().nextTransition(change.getInstant()))
        .takeWhile(change -> change.getDateTimeAfter().getYear() < first.getValue() + 2 * YEARS)
        .filter(this::swallowsATick)
        .map(ZoneOffsetTransition::getDateTimeAfter)
        .toList();
  }

  private boolean swallowsATick(ZoneOffsetTransition change) {
    return Stream.iterate(
            change.getDateTimeBefore(),
            time -> time.isBefore(change.getDateTimeAfter()),
            time -> time.plus(Duration.ofMinutes(1)))
        .anyMatch(time -> calendars.stream().anyMatch(calendar -> calendar.matches(time)));
  }
}
