package dev.reeve.channel.telegram;

import static dev.reeve.migrations.jooq.Tables.TELEGRAM_CODES;
import static dev.reeve.migrations.jooq.Tables.TELEGRAM_OWNERS;

import com.pengrad.telegrambot.model.User;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.text.Hidden;
import dev.reeve.channel.telegram.markup.Styled;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The people whom the bot obeys: those in reeve.yaml, and those who sent a one-time code. */
public final class Owners {
  /** The name is what a paired owner went by then. */
  public record Owner(long id, @Nullable String name, boolean paired) {}

  static final Duration CODE_LIFE = Duration.ofMinutes(10);

  private final Database database;
  private final Set<Long> configured;

  Owners(Database database, Set<Long> configured) {
    this.database = database;
    this.configured = configured;
  }

  boolean includes(long user) {
    return configured.contains(user)
        || database.sql().fetchExists(TELEGRAM_OWNERS, TELEGRAM_OWNERS.USER_ID.eq(user));
  }

  List<Owner> list() {
    Stream<Owner> paired =
        database
            .sql()
            .selectFrom(TELEGRAM_OWNERS)
            .where(TELEGRAM_OWNERS.USER_ID.notIn(configured))
            .fetch()
            .stream()
            .map(row -> new Owner(row.getUserId(), row.getName(), true));
    return Stream.concat(configured.stream().map(id -> new Owner(id, null, false)), paired)
        .sorted(Comparator.comparingLong(Owner::id))
        .toList();
  }

  List<Place> privateChats() {
    return list().stream().map(owner -> Place.privateChat(owner.id())).toList();
  }

  /** Ends any earlier code. */
  String newCode() {
    String code = Ids.next("pair");
    return database.transaction(transaction -> {
      transaction.deleteFrom(TELEGRAM_CODES).execute();
      transaction
          .insertInto(TELEGRAM_CODES)
          .set(TELEGRAM_CODES.DIGEST, Digests.of(code))
          .set(TELEGRAM_CODES.EXPIRES_AT, Instant.now().plus(CODE_LIFE))
          .execute();
      return code;
    });
  }

  /** Returns whether the code was good. */
  boolean redeem(String code, User user) {
    return database.transaction(transaction -> {
      boolean good =
          transaction
                  .deleteFrom(TELEGRAM_CODES)
                  .where(
                      TELEGRAM_CODES.DIGEST.eq(Digests.of(code.toLowerCase(Locale.ROOT))),
                      TELEGRAM_CODES.EXPIRES_AT.gt(Instant.now()))
                  .execute()
              == 1;
      if (good) {
        transaction
            .insertInto(TELEGRAM_OWNERS)
            .set(TELEGRAM_OWNERS.USER_ID, user.id())
            .set(TELEGRAM_OWNERS.NAME, nameOf(user))
            .onConflictDoNothing()
            .execute();
      }
      return good;
    });
  }

  void remove(long user) {
    if (configured.contains(user)) {
      throw Failure.conflict(
          "owner_configured", user + " is in reeve.yaml. Remove it from telegram.owners.");
    }
    if (database.sql().deleteFrom(TELEGRAM_OWNERS).where(TELEGRAM_OWNERS.USER_ID.eq(user)).execute()
        == 0) {
      throw Failure.notFound("owner_not_found", "There is no paired owner " + user + ".");
    }
  }

  /** On one line, whatever its bearer put in it. */
  static String nameOf(User user) {
    String name =
        Stream.of(user.firstName(), user.lastName())
            .filter(Objects::nonNull)
            .collect(Collectors.joining(" "));
    return Styled.cut(Hidden.replace(name, _ -> "").replaceAll("\\s+", " ").strip(), 64);
  }

  /** As the ledger records who decided. */
  static String decider(User user) {
    return "telegram:" + user.id();
  }
}
