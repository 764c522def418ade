package dev.reeve.automation.trigger;

import dev.reeve.base.config.Suggestion;
import dev.reeve.base.config.YamlValue;
import dev.reeve.base.failure.Failure;
import io.temporal.api.enums.v1.ScheduleOverlapPolicy;
import io.temporal.client.schedules.ScheduleCalendarSpec;
import io.temporal.client.schedules.ScheduleIntervalSpec;
import io.temporal.client.schedules.SchedulePolicy;
import io.temporal.client.schedules.ScheduleRange;
import io.temporal.client.schedules.ScheduleSpec;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When a schedule ticks: by a cron line or at an interval.
 *
 * @param catchUp how late a tick may still be made up for
 */
public record Timing(
    @Nullable String cron,
    @Nullable Duration every,
    String timezone,
    Overlap overlap,
    Duration catchUp)
    implements Trigger.Cause {
  /** What becomes of a tick while the run of an earlier one has not ended. */
  public enum Overlap {
    SKIP,
    QUEUE
  }

  /** A machine that slept through the night still does the night's work. Temporal's is a year. */
  private static final Duration CATCH_UP = Duration.ofHours(12);

  static Timing read(YamlValue.Fields fields) {
    fields.get("cron").ifPresent(line -> line.as(Cron::parse));
    return new Timing(
        fields.get("cron").map(YamlValue::text).orElse(null),
        fields.get("every").map(value -> seconds(value, 1)).orElse(null),
        fields.get("timezone").map(zone -> zone.as(Timing::zone)).orElse("UTC"),
        fields.get("overlap").map(value -> value.choice(Overlap.class)).orElse(Overlap.SKIP),
        fields.get("catch-up").map(value -> seconds(value, 10)).orElse(CATCH_UP));
  }

  /** Empty for what ticks in every hour, which goes on as ever when the clocks change. */
  Optional<ClockChanges> clockChanges() {
    return Optional.ofNullable(cron)
        .map(Cron::parse)
        .filter(calendars -> calendars.getFirst().hours().size() < 24)
        .map(calendars -> new ClockChanges(calendars, ZoneId.of(timezone)));
  }

  /** The ticks that stand in for those which a change of the clocks skips. */
  List<LocalDateTime> makeUps() {
    return clockChanges()
        .map(changes -> changes.makeUps(Year.now(changes.zone())))
        .orElse(List.of());
  }

  ScheduleSpec spec() {
    var spec = ScheduleSpec.newBuilder().setTimeZoneName(timezone);
    if (cron != null) {
      spec.setCalendars(
          Stream.concat(
                  Cron.parse(cron).stream().map(Timing::calendar),
                  makeUps().stream().map(Timing::once))
              .toList());
    }
    if (every != null) {
      spec.setIntervals(List.of(new ScheduleIntervalSpec(every)));
    }
    return spec.build();
  }

  SchedulePolicy policy() {
    return SchedulePolicy.newBuilder()
        .setCatchupWindow(catchUp)
        .setOverlap(
            switch (overlap) {
              case SKIP -> ScheduleOverlapPolicy.SCHEDULE_OVERLAP_POLICY_SKIP;
              case QUEUE -> ScheduleOverlapPolicy.SCHEDULE_OVERLAP_POLICY_BUFFER_ONE;
            })
        .build();
  }

  private static ScheduleCalendarSpec calendar(Cron cron) {
    return ScheduleCalendarSpec.newBuilder()
        .setMinutes(ranges(cron.minutes()))
        .setHour(ranges(cron.hours()))
        .setDayOfMonth(ranges(cron.days()))
        .setMonth(ranges(cron.months()))
        .setDayOfWeek(ranges(cron.weekdays()))
        .build();
  }

  private static ScheduleCalendarSpec once(LocalDateTime time) {
    return ScheduleCalendarSpec.newBuilder()
        .setMinutes(ranges(Set.of(time.getMinute())))
        .setHour(ranges(Set.of(time.getHour())))
        .setDayOfMonth(ranges(Set.of(time.getDayOfMonth())))
        .setMonth(ranges(Set.of(time.getMonthValue())))
        .setYear(ranges(Set.of(time.getYear())))
        .setComment("For the time that the clocks skip")
        .build();
  }

  /** As few as will do, since Temporal's tools show them. */
  private static List<ScheduleRange> ranges(Set<Integer> values) {
    return values.stream()
        .filter(value -> !values.contains(value - 1))
        .map(first -> {
          int last = first;
          while (values.contains(last + 1)) {
            last++;
          }
          return new ScheduleRange(first, last);
        })
        .toList();
  }

  private static Duration seconds(YamlValue value, int least) {
    Duration time = value.duration();
    if (time.toSeconds() < least || time.toMillisPart() != 0) {
      throw value.error("must be whole seconds, and at least " + least + "s.");
    }
    return time;
  }

  private static String zone(String name) {
    Set<String> zones = ZoneId.getAvailableZoneIds();
    if (!zones.contains(name) || name.startsWith("SystemV/")) {
      throw Failure.invalid(
          "invalid_scenario",
          "expected a time zone such as "
              + Suggestion.nearest(name, zones).orElse("Europe/Zurich")
              + ".");
    }
    return name;
  }
}
