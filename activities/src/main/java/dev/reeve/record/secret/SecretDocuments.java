package dev.reeve.record.secret;

import static dev.reeve.migrations.jooq.Tables.SECRETS;

import dev.reeve.base.json.Json;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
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

  /** As it is stored now. */
  public <T> Optional<T> read(String name, Class<T> type) {
    return store.find(name).map(json -> Json.read(json, type));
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
