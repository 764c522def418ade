package dev.reeve.e2e.chaos;

import dev.reeve.e2e.base.Json;
import java.util.List;

/** A session's journal, as the API serves it after the run. */
record SessionRecord(String id, List<Json> events) {
  List<Json> ofType(String type) {
    return events.stream().filter(event -> event.text("type").equals(type)).toList();
  }

  List<Json> ofCall(String type, String call) {
    return ofType(type).stream().filter(event -> event.text("data/call").equals(call)).toList();
  }

  /** The status with which the turn ended, or {@code open}. */
  String ending(long turn) {
    return ofType("turn.ended").stream()
        .filter(event -> event.number("turn") == turn)
        .map(event -> event.text("data/status"))
        .findFirst()
        .orElse("open");
  }

  /** Whether the event's turn ended as stopped. */
  boolean wasStopped(Json event) {
    return ending(event.number("turn")).equals("stopped");
  }

  /** The effects that the model called for, up to the end of this turn. */
  List<Effect> calledBy(long turn) {
    return ofType("model.answered").stream()
        .filter(event -> event.number("turn") <= turn)
        .flatMap(event -> Effect.in(event.list("data/toolCalls").toString()).stream())
        .toList();
  }
}
