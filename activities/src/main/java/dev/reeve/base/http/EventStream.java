package dev.reeve.base.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The data of server-sent events. Each protocol that we speak names an event inside its data. */
public final class EventStream {
  private static final String DATA = "data:";
  private static final String ID = "id:";

  private final BufferedReader lines;
  private @Nullable String unfinishedId;
  private @Nullable String lastId;
  private @Nullable Duration retry;

  public EventStream(InputStream body) {
    lines = new BufferedReader(new InputStreamReader(body, UTF_8), 1024);
  }

  /**
   * The next event that has data, or null at the end. Some servers omit the last blank line, so the
   * last event may be cut short, and the caller must know a whole one by its content.
   */
  public @Nullable String next() throws IOException {
    var data = new StringJoiner("\n");
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (line.isEmpty()) {
        lastId = unfinishedId;
        if (data.length() > 0) {
          break;
        }
      }
      int field = line.startsWith("\uFEFF") ? 1 : 0;
      if (line.startsWith(DATA, field)) {
        int value = field + DATA.length();
        data.add(line.substring(line.startsWith(" ", value) ? value + 1 : value));
      } else if (line.startsWith(ID, field)) {
        unfinishedId = line.substring(field + ID.length()).strip();
      } else if (line.startsWith("retry:") && line.matches("retry: ?\\d{1,9}")) {
        retry = Duration.ofMillis(Long.parseLong(line.replaceAll("\\D", "")));
      }
    }
    return data.length() > 0 ? data.toString() : null;
  }

  /** That of the last whole event, after which a broken stream can be taken up. */
  public Optional<String> lastId() {
    return Optional.ofNullable(lastId).filter(id -> !id.isEmpty());
  }

  /** How long the server asks a client to wait before it takes the stream up. */
  public Optional<Duration> retry() {
    return Optional.ofNullable(retry);
  }
}
