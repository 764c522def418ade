package dev.reeve.record.journal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toUnmodifiableMap;

import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.Map;
import java.util.stream.Stream;

/** The stored name of each kind of event. */
final class EventTypes {
  private static final Map<String, Class<? extends Event>> BY_NAME =
      Stream.of(Event.class.getPermittedSubclasses())
          .collect(toUnmodifiableMap(EventTypes::nameOf, type -> type.asSubclass(Event.class)));

  private EventTypes() {}

  static String nameOf(Class<?> type) {
    return requireNonNull(type.getAnnotation(JsonTypeName.class)).value();
  }

  static Class<? extends Event> named(String name) {
    return requireNonNull(
        BY_NAME.get(name), () -> "The event type " + name + " is from a newer release");
  }
}
