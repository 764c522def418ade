package dev.reeve.api;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.reeve.base.json.Json;
import dev.reeve.record.journal.Delta;
import dev.reeve.record.journal.StoredEvent;
import dev.reeve.record.session.SessionId;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An event as clients get it. Its data passes through as it was stored. */
@Schema(name = "Event")
record Frame(
    String sessionId,
    long sequence,
    int turn,
    String type,
    Instant at,
    @Nullable Boolean live,
    @JsonRawValue @Schema(implementation = Map.class) String data) {

  static Frame of(SessionId session, StoredEvent event) {
    return new Frame(
        session.value(),
        event.sequence(),
        event.turn(),
        event.type(),
        event.at(),
        null,
        event.data());
  }

  static Frame of(SessionId session, Delta delta) {
    return new Frame(
        session.value(),
        delta.after(),
        delta.turn(),
        "model.delta",
        Instant.now(),
        true,
        Json.write(Map.of("text", delta.text())));
  }
}
