package dev.reeve.record.secret;

import dev.reeve.base.db.Database;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.lease.HerdLock;
import dev.reeve.base.redis.Bus;
import dev.reeve.sandbox.Masks;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jooq.exception.DataAccessException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stored values, kept in memory for the proxy and for tool output. */
public final class SecretValues {
  private static final Logger LOG = LoggerFactory.getLogger(SecretValues.class);

  /** How late a change is seen if the notice of it is lost. */
  private static final Duration LIFE = Duration.ofSeconds(5);

  private record Copy(Secrets.Opened opened, Masks masks, long version, long readAt) {}

  private final Secrets secrets;
  private final AtomicLong version = new AtomicLong(1);
  private final HerdLock rereading = new HerdLock();
  private volatile Copy copy =
      new Copy(new Secrets.Opened(Map.of(), Map.of()), new Masks(Map.of()), 0, 0);

  public SecretValues(Secrets secrets, Bus bus) {
    this.secrets = secrets;
    var _ = bus.subscribe(Secrets.CHANGED, _ -> version.incrementAndGet());
  }

  /** What stands for a secret wherever an agent can look. It is worth nothing outside the proxy. */
  public static String placeholder(String name) {
    return "reeve-placeholder-" + name;
  }

  /**
   * The value of a secret.
   *
   * @throws Failure naming the fix, if it is not stored or cannot be decrypted
   */
  public String require(String name) {
    Secrets.Opened opened = opened();
    if (!opened.values().containsKey(name)) {
      // It may have been set, or its key restored, a moment ago.
      version.incrementAndGet();
      opened = opened();
    }
    String value = opened.values().get(name);
    if (value == null) {
      throw opened
          .failures()
          .getOrDefault(
              name,
              Failure.notFound(
                  "secret_not_found",
                  "The role needs the secret %1$s, which is not stored. The user can run: reeve secrets set %1$s"
                      .formatted(name)));
    }
    return value;
  }

  Optional<String> find(String name) {
    return opened().find(name);
  }

  /**
   * A call needs these once it is journaled as started, and would fail for a restart of the store.
   */
  private Secrets.Opened opened() {
    return Database.despiteOutage(Database.OUTAGE_PATIENCE, this::current).opened();
  }

  /** Replaces every stored value with its placeholder. */
  public String redact(String text) {
    try {
      return current().masks().apply(text);
    } catch (DataAccessException e) {
      // Failing would lose the result of an effect that has happened.
      LOG.warn("Could not read the secrets, so those last read are hidden: {}", e.getMessage());
      return copy.masks().apply(text);
    }
  }

  private Copy current() {
    Copy known = copy;
    return isFresh(known) ? known : rereading.call(this::reread);
  }

  private boolean isFresh(Copy known) {
    return known.version() == version.get() && System.nanoTime() - known.readAt() < LIFE.toNanos();
  }

  private Copy reread() {
    if (!isFresh(copy)) {
      long reading = version.get();
      Secrets.Opened opened = secrets.open();
      Map<String, String> placeholders = new HashMap<>();
      opened.values().forEach((name, value) -> placeholders.put(value, placeholder(name)));
      copy = new Copy(opened, new Masks(placeholders), reading, System.nanoTime());
    }
    return copy;
  }
}
