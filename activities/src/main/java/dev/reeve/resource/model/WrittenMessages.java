package dev.reeve.resource.model;

import dev.reeve.base.json.Json;
import dev.reeve.record.journal.Message;
import java.util.IdentityHashMap;
import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.util.ByteArrayBuilder;

/** The JSON of one conversation's messages, since each request repeats all of the last one's. */
final class WrittenMessages {
  private final IdentityHashMap<Message, byte[]> written = new IdentityHashMap<>();

  /** Adds the message to an array. The writer must give the same for it each time. */
  synchronized void write(JsonGenerator json, Message message, Consumer<JsonGenerator> writer) {
    byte[] bytes = written.computeIfAbsent(message, _ -> Json.bytes(writer));
    // A raw value would be encoded anew, so the generator writes only the comma.
    json.writeRawValue("").flush();
    ((ByteArrayBuilder) json.streamWriteOutputTarget()).write(bytes);
  }

  /** Lets go of what was compacted away. */
  synchronized void keepAtMost(int messages) {
    if (written.size() > messages) {
      written.clear();
    }
  }
}
