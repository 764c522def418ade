package dev.reeve.agent.codex;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.reeve.base.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * The file in which Codex records a conversation, read as it grows. It alone tells of a call that
 * failed before it could start.
 */
final class Rollout implements Closeable {
  private static final int LONGEST_LINE = 32 * 1024 * 1024;

  private final Path path;
  private final byte[] buffer = new byte[16 * 1024];
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final Set<String> calls = new HashSet<>();
  private final Map<String, String> typesOfUnanswered = new HashMap<>();
  private @Nullable InputStream file;
  private boolean sealed;
  private String lastTurnEnded = "";

  Rollout(Path path) {
    this.path = path;
  }

  /** Reads what is new, and reports the call and the text of each result in it. */
  synchronized void catchUp(BiConsumer<String, String> results) throws IOException {
    InputStream source = open();
    if (source == null) {
      return;
    }
    for (int count = source.read(buffer); count > 0; count = source.read(buffer)) {
      int start = 0;
      for (int at = 0; at < count; at++) {
        if (buffer[at] == '\n') {
          line.write(buffer, start, at - start);
          take(line.toString(UTF_8), results);
          line.reset();
          start = at + 1;
        }
      }
      line.write(buffer, start, count - start);
      if (line.size() > LONGEST_LINE) {
        line.reset();
      }
    }
  }

  /** Before an agent's command first runs, which could put anything in the file's place. */
  synchronized void seal() throws IOException {
    if (open() == null) {
      throw new IOException("Codex keeps no record at " + path);
    }
    sealed = true;
  }

  synchronized boolean holds(List<String> ids) {
    return calls.containsAll(ids);
  }

  synchronized boolean holdsEndOf(String turn) {
    return lastTurnEnded.equals(turn);
  }

  /** The item type of a call that is recorded without its result. */
  synchronized Optional<String> typeOfUnanswered(String call) {
    return Optional.ofNullable(typesOfUnanswered.get(call));
  }

  @Override
  public synchronized void close() throws IOException {
    sealed = true;
    if (file != null) {
      file.close();
      file = null;
    }
  }

  /** Unlike a channel, this stream is not closed when a thread that reads it is interrupted. */
  private @Nullable InputStream open() throws IOException {
    if (file == null && !sealed && Files.isRegularFile(path, NOFOLLOW_LINKS)) {
      file = new FileInputStream(path.toFile());
    }
    return file;
  }

  private void take(String text, BiConsumer<String, String> results) {
    if (!text.contains("\"call_id\"") && !text.contains("\"task_complete\"")) {
      return;
    }
    JsonNode entry;
    try {
      entry = Json.MAPPER.readTree(text);
    } catch (JacksonException _) {
      // A kill can cut a line short, and Codex skips it too.
      return;
    }
    JsonNode item = entry.path("payload");
    String type = item.path("type").asString("");
    String call = item.path("call_id").asString("");
    if (type.equals("task_complete")) {
      lastTurnEnded = item.path("turn_id").asString("");
    } else if (entry.path("type").asString("").equals("response_item")) {
      if (type.endsWith("_call")) {
        calls.add(call);
        typesOfUnanswered.put(call, type);
      } else if (typesOfUnanswered.remove(call) != null) {
        results.accept(call, item.path("output").asString(""));
      }
    }
  }
}
