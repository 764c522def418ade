package dev.reeve.record.secret;

import static dev.reeve.migrations.jooq.Tables.SECRETS;

import dev.reeve.base.db.Database;
import dev.reeve.base.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jooq.exception.DataAccessException;
import tools.jackson.core.json.JsonWriteFeature;

/** Records that Reeve keeps in the secret store for itself, under names that no role can grant. */
public final class SecretDocuments {
  private record Parsed(String json, Object document) {}

  private final Secrets store;
  private final SecretValues values;
  private final Map<String, Parsed> parsed = new ConcurrentHashMap<>();

  public SecretDocuments(Secrets store, SecretValues values) {
    this.store = store;
    this.values = values;
  }

  public void write(String name, Object document) {
    var writer = Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);
    var _ = store.set(name, writer.writeValueAsString(document));
  }

  /**
   * Stores the tokens of a refresh. The old ones are spent by now, so it waits out an outage of
   * PostgreSQL. It leaves those alone that someone has put in their place since.
   *
   * @param token tells one document from another
   * @return what is stored afterwards
   */
  public <T> Optional<T> replace(
      String name, Class<T> type, Function<T, String> token, T before, T next, Duration patience)
      throws InterruptedException {
    Instant deadline = Instant.now().plus(patience);
    while (true) {
      try {
        Optional<T> stored = read(name, type);
        if (stored.map(token).filter(token.apply(before)::equals).isEmpty()) {
          return stored;
        }
        write(name, next);
        return Optional.of(next);
      } catch (DataAccessException e) {
        if (Instant.now().isAfter(deadline)) {
          throw e;
        }
        Thread.sleep(Duration.ofMillis(500));
      }
    }
  }

  /** As it is stored now. A call that needs a token must not fail for a restart of PostgreSQL. */
  public <T> Optional<T> read(String name, Class<T> type) {
    return Database.despiteOutage(Database.OUTAGE_PATIENCE, () -> store.find(name))
        .map(json -> Json.read(json, type));
  }

  /** From memory, where another process's change may come a few seconds late. */
  public <T> Optional<T> recent(String name, Class<T> type) {
    return values.find(name).map(json -> type.cast(parsedOnce(name, json, type)));
  }

  /** Does nothing if there is none. */
  public void remove(String name) {
    var _ = store.removeWhere(SECRETS.NAME.eq(name));
  }

  public void removeAllUnder(String prefix) {
    var _ = store.removeWhere(SECRETS.NAME.startsWith(prefix));
  }

  private Object parsedOnce(String name, String json, Class<?> type) {
    Parsed known = parsed.get(name);
    if (known == null || !known.json().equals(json)) {
      known = new Parsed(json, Json.read(json, type));
      parsed.put(name, known);
    }
    return known.document();
  }
}
