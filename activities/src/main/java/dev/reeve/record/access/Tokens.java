package dev.reeve.record.access;

import static dev.reeve.migrations.jooq.Tables.API_TOKENS;
import static dev.reeve.migrations.jooq.Tables.TELEGRAM_CODES;
import static org.jooq.impl.DSL.currentInstant;
import static org.jooq.impl.DSL.noCondition;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.redis.Bus;
import dev.reeve.migrations.jooq.tables.records.ApiTokensRecord;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jooq.Condition;

/**
 * Named API tokens. Only digests are stored, which need no salt since a value is 256 random bits.
 * Nothing is cached, so a revocation holds in every process as it commits.
 */
public final class Tokens {
  /** A new token, whose value is shown this once. */
  public record Issued(String name, Level level, String token, Instant createdAt) {
    @Override
    public String toString() {
      return name;
    }
  }

  private static final String PREFIX = "rvt_";
  private static final int VALUE_BYTES = 32;
  private static final Pattern VALUE = Pattern.compile(PREFIX + "[0-9a-f]{64}");

  /** One script and no colon or comma, so that no name can pose as another decider. */
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._@-]{0,39}");

  private static final Set<String> OTHER_DECIDERS = Set.of(Bearer.HOME.name(), "reeve", "temporal");
  private static final Condition LIVE = API_TOKENS.REVOKED_AT.isNull();
  private static final String REVOKED = "token revoked";

  private final Database database;
  private final Bus bus;

  public Tokens(Database database, Bus bus) {
    this.database = database;
    this.bus = bus;
  }

  public static boolean looksNamed(String value) {
    return VALUE.matcher(value).matches();
  }

  public Issued create(String givenName, Level level, String by) {
    String name = checked(givenName);
    byte[] random = new byte[VALUE_BYTES];
    new SecureRandom().nextBytes(random);
    String value = PREFIX + HexFormat.of().formatHex(random);
    return database
        .sql()
        .insertInto(API_TOKENS)
        .set(API_TOKENS.ID, Ids.next("tk"))
        .set(API_TOKENS.NAME, name)
        .set(API_TOKENS.LEVEL, Words.of(level))
        .set(API_TOKENS.DIGEST, Digests.of(value))
        .set(API_TOKENS.CREATED_BY, by)
        .onConflictDoNothing()
        .returning()
        .fetchOptional(row -> new Issued(name, level, value, row.getCreatedAt()))
        .orElseThrow(() ->
            Failure.conflict(
                "token_exists",
                "There is a token " + name + ". Revoke it first, or choose another name."));
  }

  public Page<Token> list(boolean revokedToo, Paging paging) {
    return paging.fetch(
        database.sql().selectFrom(API_TOKENS).where(revokedToo ? noCondition() : LIVE),
        API_TOKENS.POSITION,
        Tokens::token);
  }

  /** Whoever finds a leaked token has only its value. Revoking it again changes nothing. */
  public void revoke(String nameOrValue, String by) {
    Condition named =
        looksNamed(nameOrValue)
            ? API_TOKENS.DIGEST.eq(Digests.of(nameOrValue))
            : API_TOKENS.NAME.eq(checked(nameOrValue));
    if (!database.sql().fetchExists(API_TOKENS, named)) {
      throw Failure.notFound("token_not_found", "There is no token " + nameOrValue + ".");
    }
    var _ =
        database.transaction(transaction -> {
          List<String> levels =
              transaction
                  .update(API_TOKENS)
                  .set(API_TOKENS.REVOKED_AT, currentInstant())
                  .set(API_TOKENS.REVOKED_BY, by)
                  .where(named, LIVE)
                  .returning(API_TOKENS.LEVEL)
                  .fetch(API_TOKENS.LEVEL);
          // An unused pairing code may be theirs, and would make them an owner of the bot.
          return levels.contains(Words.of(Level.OPERATOR))
              ? transaction.deleteFrom(TELEGRAM_CODES).execute()
              : 0;
        });
    bus.publish(REVOKED, "");
  }

  public Optional<Bearer> bearerOf(String value) {
    if (!looksNamed(value)) {
      return Optional.empty();
    }
    return database
        .sql()
        .selectFrom(API_TOKENS)
        .where(API_TOKENS.DIGEST.eq(Digests.of(value)), LIVE)
        .fetchOptional(row -> new Bearer(row.getName(), token(row).level(), row.getId()));
  }

  /** Hears that some token may have been revoked. A notice can be lost. */
  public Bus.Subscription onRevocation(Runnable listener) {
    return bus.subscribe(REVOKED, _ -> listener.run());
  }

  private static String checked(String givenName) {
    if (!NAME.matcher(givenName).matches()) {
      throw Failure.invalid(
          "invalid_name",
          "A token's name is 1 to 40 of a-z, 0-9, \".\", \"_\", \"@\" and \"-\", and starts with a"
              + " letter or digit.");
    }
    String name = givenName.toLowerCase(Locale.ROOT);
    if (OTHER_DECIDERS.contains(name)) {
      throw Failure.invalid("invalid_name", "The name " + name + " is Reeve's own.");
    }
    return name;
  }

  private static Token token(ApiTokensRecord row) {
    return new Token(
        row.getName(),
        Words.to(Level.class, row.getLevel()),
        row.getCreatedBy(),
        row.getCreatedAt(),
        row.getRevokedBy(),
        row.getRevokedAt());
  }
}
