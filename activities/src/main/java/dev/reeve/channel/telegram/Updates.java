package dev.reeve.channel.telegram;

import static dev.reeve.migrations.jooq.Tables.TELEGRAM_UPDATES;

import dev.reeve.base.db.Database;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jooq.DSLContext;
import tools.jackson.databind.JsonNode;

/** Stores each update once, before Telegram is told that it has arrived. */
final class Updates {
  static final List<String> WANTED =
      List.of("message", "callback_query", "business_connection", "business_message");

  /** Telegram keeps an update for a day, and may use its id again after a week. */
  private static final Duration REMEMBERED = Duration.ofDays(3);

  private final Database database;
  private final Post post;
  private final long bot;

  Updates(Database database, Post post, long bot) {
    this.database = database;
    this.post = post;
    this.bot = bot;
  }

  void store(List<JsonNode> updates) {
    var _ =
        database.transaction(transaction -> {
          transaction
              .deleteFrom(TELEGRAM_UPDATES)
              .where(TELEGRAM_UPDATES.RECEIVED_AT.lt(Instant.now().minus(REMEMBERED)))
              .execute();
          for (JsonNode update : updates) {
            if (isNew(transaction, update)) {
              post.add(transaction, new Letter.Incoming(laneOf(update), update.toString()));
            }
          }
          return true;
        });
    post.announce();
  }

  private boolean isNew(DSLContext transaction, JsonNode update) {
    return transaction
            .insertInto(TELEGRAM_UPDATES)
            .set(TELEGRAM_UPDATES.BOT, bot)
            .set(TELEGRAM_UPDATES.UPDATE_ID, update.path("update_id").asLong())
            .onConflictDoNothing()
            .execute()
        == 1;
  }

  /** Business updates share a lane, so that no message overtakes a change of its connection. */
  private static String laneOf(JsonNode update) {
    if (update.has("message")) {
      return "from " + update.at("/message/chat/id").asLong(0);
    }
    return update.has("callback_query")
        ? "pressed by " + update.at("/callback_query/from/id").asLong(0)
        : "business";
  }
}
