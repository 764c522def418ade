package dev.reeve.channel.telegram;

import static dev.reeve.migrations.jooq.Tables.TELEGRAM_BOTS;

import dev.reeve.base.db.Database;
import dev.reeve.migrations.jooq.tables.records.TelegramBotsRecord;
import java.util.Objects;
import java.util.Optional;
import org.jooq.Field;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the process that listens has last found, for every process to report. */
final class Health {
  private static final Logger log = LoggerFactory.getLogger(Health.class);

  private final Database database;
  private final long bot;

  Health(Database database, long bot) {
    this.database = database;
    this.bot = bot;
  }

  Optional<String> username() {
    return row().map(TelegramBotsRecord::getUsername);
  }

  Optional<String> problem() {
    Optional<TelegramBotsRecord> row = row();
    return row.isEmpty()
        ? Optional.of("No worker has reached Telegram yet.")
        : row.map(TelegramBotsRecord::getProblem);
  }

  void setUsername(@Nullable String username) {
    set(TELEGRAM_BOTS.USERNAME, username);
  }

  void report(@Nullable String problem) {
    if (!Objects.equals(problem, problem().orElse(null))) {
      if (problem != null) {
        log.warn("No updates come from Telegram. {}", problem);
      }
      set(TELEGRAM_BOTS.PROBLEM, problem);
    }
  }

  private void set(Field<String> column, @Nullable String value) {
    database
        .sql()
        .insertInto(TELEGRAM_BOTS)
        .set(TELEGRAM_BOTS.BOT, bot)
        .set(column, value)
        .onConflict(TELEGRAM_BOTS.BOT)
        .doUpdate()
        .set(column, value)
        .execute();
  }

  private Optional<TelegramBotsRecord> row() {
    return database.sql().fetchOptional(TELEGRAM_BOTS, TELEGRAM_BOTS.BOT.eq(bot));
  }
}
