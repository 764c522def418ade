package dev.reeve.record.secret;

import static dev.reeve.migrations.jooq.Tables.SECRETS;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.redis.Bus;
import dev.reeve.migrations.jooq.tables.records.SecretsRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;

/**
 * The encrypted store. All rows are under one key, and they alone say which. A key's file is
 * written before any row names it and deleted after none does, so a crash at any point loses
 * nothing.
 */
public final class Secrets {
  static final String CHANGED = "secrets";

  /** Every value that opens, and why each of the others does not. */
  record Opened(Map<String, String> values, Map<String, Failure> failures) {
    Optional<String> find(String name) {
      Failure failure = failures.get(name);
      if (failure != null) {
        throw failure;
      }
      return Optional.ofNullable(values.get(name));
    }

    @Override
    public String toString() {
      return values.keySet().toString();
    }
  }

  private record Rotation(int secrets, List<Path> retired) {}

  private final Database database;
  private final Bus bus;
  private final KeyDirectory keys;

  public Secrets(Database database, Bus bus, KeyDirectory keys) {
    this.database = database;
    this.bus = bus;
    this.keys = keys;
  }

  /** Takes any name. One that is not {@link Secret#grantableName} is out of every role's reach. */
  public Secret set(String name, String pasted) {
    String value = Secret.cleaned(pasted);
    Secret secret =
        besideOthers(sql -> keyInUse(sql).map(key -> put(sql, key, name, value)))
            .orElseGet(() ->
                alone(sql ->
                    put(sql, keyInUse(sql).orElseGet(() -> SealingKey.create(keys)), name, value)));
    bus.publish(CHANGED, "");
    return secret;
  }

  /** Without those that Reeve keeps for itself, whose names have a slash. */
  public Page<Secret> list(Paging paging) {
    return paging.fetch(
        database.sql().selectFrom(SECRETS).where(SECRETS.NAME.notContains("/")),
        SECRETS.POSITION,
        Secrets::shown);
  }

  /**
   * The value as it is stored now.
   *
   * @throws Failure if it cannot be decrypted
   */
  public Optional<String> find(String name) {
    try {
      return database
          .sql()
          .fetchOptional(SECRETS, SECRETS.NAME.eq(name))
          .map(row -> SealingKey.read(keys, row.getKeyId()).open(name, row.getSealed()));
    } catch (Failure _) {
      // A rotation may just have deleted that key. Under the lock, none can.
      return open().find(name);
    }
  }

  /** Needs no key. */
  public void remove(String name) {
    if (removeWhere(SECRETS.NAME.eq(name)) == 0) {
      throw Failure.notFound("secret_not_found", "There is no secret " + name + ".");
    }
  }

  int removeWhere(Condition which) {
    int removed = database.sql().deleteFrom(SECRETS).where(which).execute();
    bus.publish(CHANGED, "");
    return removed;
  }

  /** Encrypts every secret under a new key, deletes the older keys, and returns how many. */
  public int rotateKey() {
    Rotation rotation = alone(this::reseal);
    for (Path file : rotation.retired()) {
      try {
        Files.deleteIfExists(file);
      } catch (IOException _) {
        throw Failure.conflict(
            "old_key_kept", "The secrets are under a new key. Delete the old one, " + file + ".");
      }
    }
    return rotation.secrets();
  }

  private Rotation reseal(DSLContext sql) {
    Opened opened = open(sql);
    if (!opened.failures().isEmpty()) {
      throw opened.failures().values().iterator().next();
    }
    if (opened.values().isEmpty()) {
      return new Rotation(0, List.of());
    }
    // Listed under the lock, so that the key of a later rotation is not among them.
    List<Path> retired = SealingKey.files(keys);
    SealingKey key = SealingKey.create(keys);
    if (keyInUse(sql).filter(old -> old.id().equals(key.id())).isPresent()) {
      throw Failure.conflict(
          "same_key",
          "The secrets are under %s. Start every host with a new one first."
              .formatted(KeyDirectory.VARIABLE));
    }
    opened
        .values()
        .forEach((name, value) ->
            sql.update(SECRETS)
                .set(SECRETS.KEY_ID, key.id())
                .set(SECRETS.SEALED, key.seal(name, value))
                .where(SECRETS.NAME.eq(name))
                .execute());
    return new Rotation(
        opened.values().size(), retired.stream().filter(file -> !key.isIn(file)).toList());
  }

  Opened open() {
    return database.sql().fetchExists(SECRETS)
        ? besideOthers(this::open)
        : new Opened(Map.of(), Map.of());
  }

  private Opened open(DSLContext sql) {
    var opened = new Opened(new HashMap<>(), new HashMap<>());
    Map<String, SealingKey> read = new HashMap<>();
    for (SecretsRecord row : sql.selectFrom(SECRETS).fetch()) {
      try {
        SealingKey key = read.computeIfAbsent(row.getKeyId(), id -> SealingKey.read(keys, id));
        opened.values().put(row.getName(), key.open(row.getName(), row.getSealed()));
      } catch (Failure failure) {
        opened.failures().put(row.getName(), failure);
      }
    }
    return opened;
  }

  private Optional<SealingKey> keyInUse(DSLContext sql) {
    return sql.select(SECRETS.KEY_ID)
        .from(SECRETS)
        .limit(1)
        .fetchOptional(SECRETS.KEY_ID)
        .map(id -> SealingKey.read(keys, id));
  }

  private static Secret put(DSLContext sql, SealingKey key, String name, String value) {
    byte[] sealed = key.seal(name, value);
    return shown(
        sql.insertInto(SECRETS, SECRETS.NAME, SECRETS.KEY_ID, SECRETS.SEALED)
            .values(name, key.id(), sealed)
            .onConflict(SECRETS.NAME)
            .doUpdate()
            .set(SECRETS.KEY_ID, key.id())
            .set(SECRETS.SEALED, sealed)
            .set(SECRETS.UPDATED_AT, DSL.currentInstant())
            .returning()
            .fetchSingle());
  }

  /** For using the key, which a rotation would otherwise delete meanwhile. */
  private <T> T besideOthers(Function<DSLContext, T> work) {
    return locked("lock table secrets in row exclusive mode", work);
  }

  /** For making a key. */
  private <T> T alone(Function<DSLContext, T> work) {
    return locked("lock table secrets in exclusive mode", work);
  }

  private <T> T locked(String lock, Function<DSLContext, T> work) {
    return database.transaction(sql -> {
      sql.execute(lock);
      return work.apply(sql);
    });
  }

  private static Secret shown(SecretsRecord row) {
    return new Secret(row.getName(), row.getCreatedAt(), row.getUpdatedAt());
  }
}
