package dev.reeve.channel.telegram;

import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static dev.reeve.migrations.jooq.Tables.TELEGRAM_CHATS;
import static org.jooq.impl.DSL.inline;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.db.Words;
import dev.reeve.migrations.jooq.tables.records.TelegramChatsRecord;
import dev.reeve.record.session.Session;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jspecify.annotations.Nullable;

/** Which session each chat or topic is in. Earlier sessions keep their way back to it. */
final class Chats {
  /** The business owner of a chat that an owner has with the bot itself. */
  static final long OWN = 0;

  private final Database database;
  private final long bot;

  Chats(Database database, long bot) {
    this.database = database;
    this.bot = bot;
  }

  /** The chat's session, which has this role if it is new. */
  TelegramChatsRecord current(Place place, long businessOwner, long user, String role) {
    return database
        .sql()
        .fetchOptional(TELEGRAM_CHATS, isCurrent(place, businessOwner))
        .orElseGet(() -> begin(database.sql(), place, businessOwner, user, role, null));
  }

  /** Moves the chat on to a new session. */
  TelegramChatsRecord renew(
      DSLContext transaction,
      TelegramChatsRecord old,
      long user,
      String role,
      @Nullable String project) {
    Place place = Place.of(old);
    transaction
        .update(TELEGRAM_CHATS)
        .set(TELEGRAM_CHATS.IS_CURRENT, false)
        .where(isCurrent(place, old.getBusinessOwner()))
        .execute();
    return begin(transaction, place, old.getBusinessOwner(), user, role, project);
  }

  Optional<TelegramChatsRecord> of(DSLContext sql, String session) {
    return sql.fetchOptional(
        TELEGRAM_CHATS, TELEGRAM_CHATS.SESSION_ID.eq(session), TELEGRAM_CHATS.BOT.eq(bot));
  }

  Optional<TelegramChatsRecord> of(String session) {
    return of(database.sql(), session);
  }

  /** The owners' own chats in which a turn is at work. */
  List<TelegramChatsRecord> running() {
    return database
        .sql()
        .select(TELEGRAM_CHATS.fields())
        .from(SESSIONS.join(TELEGRAM_CHATS).on(TELEGRAM_CHATS.SESSION_ID.eq(SESSIONS.ID)))
        .where(
            SESSIONS.STATUS.eq(inline(Words.of(Session.Status.RUNNING))),
            TELEGRAM_CHATS.BOT.eq(bot),
            TELEGRAM_CHATS.BUSINESS_OWNER.eq(OWN))
        .fetchInto(TELEGRAM_CHATS);
  }

  /** The sessions of an owner's chat or topic that have a turn, running or parked. */
  List<String> busyIn(Place place) {
    return database
        .sql()
        .select(SESSIONS.ID)
        .from(SESSIONS.join(TELEGRAM_CHATS).on(TELEGRAM_CHATS.SESSION_ID.eq(SESSIONS.ID)))
        .where(SESSIONS.STATUS.ne(inline(Words.of(Session.Status.IDLE))), isAt(place, OWN))
        .fetch(SESSIONS.ID);
  }

  /** A group hears of its session for as long as whoever gave it its last words is an owner. */
  void takeOver(TelegramChatsRecord chat, long user) {
    if (chat.getStartedBy() != user) {
      set(database.sql(), chat.getSessionId(), TELEGRAM_CHATS.STARTED_BY, user);
    }
  }

  void setProgressMessage(String session, @Nullable Integer message) {
    set(database.sql(), session, TELEGRAM_CHATS.PROGRESS_MESSAGE, message);
  }

  static void setFilesSent(DSLContext transaction, String session, Instant until) {
    set(transaction, session, TELEGRAM_CHATS.FILES_SENT_UNTIL, until);
  }

  private static <T> void set(DSLContext sql, String session, Field<T> column, @Nullable T value) {
    sql.update(TELEGRAM_CHATS)
        .set(column, value)
        .where(TELEGRAM_CHATS.SESSION_ID.eq(session))
        .execute();
  }

  private TelegramChatsRecord begin(
      DSLContext sql,
      Place place,
      long businessOwner,
      long user,
      String role,
      @Nullable String project) {
    return sql.insertInto(TELEGRAM_CHATS)
        .set(TELEGRAM_CHATS.SESSION_ID, Ids.next(businessOwner == OWN ? "tg" : "business"))
        .set(TELEGRAM_CHATS.BOT, bot)
        .set(TELEGRAM_CHATS.CHAT_ID, place.chat())
        .set(TELEGRAM_CHATS.THREAD_ID, place.thread())
        .set(TELEGRAM_CHATS.BUSINESS_OWNER, businessOwner)
        .set(TELEGRAM_CHATS.STARTED_BY, user)
        .set(TELEGRAM_CHATS.ROLE, role)
        .set(TELEGRAM_CHATS.PROJECT, project)
        .returning()
        .fetchSingle();
  }

  private Condition isCurrent(Place place, long businessOwner) {
    return isAt(place, businessOwner).and(TELEGRAM_CHATS.IS_CURRENT);
  }

  private Condition isAt(Place place, long businessOwner) {
    return TELEGRAM_CHATS
        .BOT
        .eq(bot)
        .and(TELEGRAM_CHATS.CHAT_ID.eq(place.chat()))
        .and(TELEGRAM_CHATS.THREAD_ID.eq(place.thread()))
        .and(TELEGRAM_CHATS.BUSINESS_OWNER.eq(businessOwner));
  }
}
