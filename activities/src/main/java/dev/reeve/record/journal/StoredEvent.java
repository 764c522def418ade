package dev.reeve.record.journal;

import dev.reeve.base.json.Json;
import java.time.Instant;

/** One row of a journal, with its data still as JSON. */
public record StoredEvent(long sequence, int turn, String type, Instant at, String data) {
  public Event event() {
    return Json.read(data, EventTypes.named(type));
  }
}
