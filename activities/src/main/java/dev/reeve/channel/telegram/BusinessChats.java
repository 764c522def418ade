package dev.reeve.channel.telegram;

import static dev.reeve.migrations.jooq.Tables.TELEGRAM_BUSINESS_CHATS;
import static dev.reeve.migrations.jooq.Tables.TELEGRAM_CONNECTIONS;
import static java.util.Objects.requireNonNullElse;
import static org.jooq.impl.DSL.currentInstant;
import static org.jooq.impl.DSL.excluded;
import static org.jooq.impl.DSL.greatest;

import com.pengrad.telegrambot.model.business.BusinessConnection;
import dev.reeve.base.config.TelegramSettings;
import dev.reeve.base.db.Database;
import dev.reeve.base.failure.Failure;
import dev.reeve.migrations.jooq.tables.records.TelegramBusinessChatsRecord;
import dev.reeve.migrations.jooq.tables.records.TelegramConnectionsRecord;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.DSLContext;

/**
 * The owners' business connections, and the chats that come through them. A chat is known by its
 * bot, owner and id. A connection's id is only the credential of the moment.
 */
public final class BusinessChats {
  /** A private chat of an owner's, from which a message has come. */
  public record Known(long owner, long chat, String name, boolean answered, Instant lastHeardAt) {}

  private static final int MOST_LISTED = 500;

  private final Database database;
  private final TelegramSettings.Business settings;
  private final long bot;

  BusinessChats(Database database, TelegramSettings.Business settings, long bot) {
    this.database = database;
    this.settings = settings;
    this.bot = bot;
  }

  /** A late notice that an earlier id has ended does not make that id the latest. */
  TelegramConnectionsRecord store(BusinessConnection connection) {
    boolean canReply =
        Boolean.TRUE.equals(connection.isEnabled())
            && connection.rights() != null
            && connection.rights().canReply();
    return database
        .sql()
        .insertInto(TELEGRAM_CONNECTIONS)
        .set(TELEGRAM_CONNECTIONS.BOT, bot)
        .set(TELEGRAM_CONNECTIONS.CONNECTION_ID, connection.id())
        .set(TELEGRAM_CONNECTIONS.OWNER_ID, connection.user().id())
        .set(TELEGRAM_CONNECTIONS.CONTROL_CHAT, connection.userChatId())
        .set(TELEGRAM_CONNECTIONS.CAN_REPLY, canReply)
        .set(TELEGRAM_CONNECTIONS.ESTABLISHED_AT, Instant.ofEpochSecond(connection.date()))
        .onConflict(TELEGRAM_CONNECTIONS.BOT, TELEGRAM_CONNECTIONS.CONNECTION_ID)
        .doUpdate()
        .set(TELEGRAM_CONNECTIONS.CAN_REPLY, canReply)
        .set(TELEGRAM_CONNECTIONS.ESTABLISHED_AT, excluded(TELEGRAM_CONNECTIONS.ESTABLISHED_AT))
        .set(
            TELEGRAM_CONNECTIONS.SEEN_AT,
            canReply ? currentInstant() : TELEGRAM_CONNECTIONS.SEEN_AT)
        .returning()
        .fetchSingle();
  }

  Optional<TelegramConnectionsRecord> connection(String id) {
    return database.sql().fetchOptional(TELEGRAM_CONNECTIONS, isConnection(id));
  }

  Optional<TelegramConnectionsRecord> latestConnection(long owner) {
    return database
        .sql()
        .selectFrom(TELEGRAM_CONNECTIONS)
        .where(TELEGRAM_CONNECTIONS.BOT.eq(bot), TELEGRAM_CONNECTIONS.OWNER_ID.eq(owner))
        .orderBy(TELEGRAM_CONNECTIONS.ESTABLISHED_AT.desc(), TELEGRAM_CONNECTIONS.SEEN_AT.desc())
        .limit(1)
        .fetchOptional();
  }

  void markStale(String id) {
    database
        .sql()
        .update(TELEGRAM_CONNECTIONS)
        .set(TELEGRAM_CONNECTIONS.CAN_REPLY, false)
        .where(isConnection(id))
        .execute();
  }

  Place controlChat(long owner) {
    return Place.privateChat(
        latestConnection(owner).map(TelegramConnectionsRecord::getControlChat).orElse(owner));
  }

  Known heard(DSLContext sql, long owner, long chat, String name, Instant at) {
    return known(
        sql.insertInto(TELEGRAM_BUSINESS_CHATS)
            .set(TELEGRAM_BUSINESS_CHATS.BOT, bot)
            .set(TELEGRAM_BUSINESS_CHATS.OWNER_ID, owner)
            .set(TELEGRAM_BUSINESS_CHATS.CHAT_ID, chat)
            .set(TELEGRAM_BUSINESS_CHATS.NAME, name)
            .set(TELEGRAM_BUSINESS_CHATS.LAST_HEARD_AT, at)
            .onConflict(
                TELEGRAM_BUSINESS_CHATS.BOT,
                TELEGRAM_BUSINESS_CHATS.OWNER_ID,
                TELEGRAM_BUSINESS_CHATS.CHAT_ID)
            .doUpdate()
            .set(TELEGRAM_BUSINESS_CHATS.NAME, name)
            .set(
                TELEGRAM_BUSINESS_CHATS.LAST_HEARD_AT,
                greatest(
                    TELEGRAM_BUSINESS_CHATS.LAST_HEARD_AT,
                    excluded(TELEGRAM_BUSINESS_CHATS.LAST_HEARD_AT)))
            .returning()
            .fetchSingle());
  }

  Optional<Known> find(long owner, long chat) {
    return database
        .sql()
        .fetchOptional(TELEGRAM_BUSINESS_CHATS, isChat(owner, chat))
        .map(this::known);
  }

  /** The owner's choice, which overrides reeve.yaml. */
  Known choose(long owner, long chat, boolean answered) {
    return database
        .sql()
        .update(TELEGRAM_BUSINESS_CHATS)
        .set(TELEGRAM_BUSINESS_CHATS.CHOSEN, answered)
        .where(isChat(owner, chat))
        .returning()
        .fetchOptional(this::known)
        .orElseThrow(() ->
            Failure.notFound(
                "chat_not_found",
                "No message has come from chat "
                    + chat
                    + ". To choose it beforehand, list it in telegram.business.chats."));
  }

  List<Known> list() {
    return database
        .sql()
        .selectFrom(TELEGRAM_BUSINESS_CHATS)
        .where(TELEGRAM_BUSINESS_CHATS.BOT.eq(bot))
        .orderBy(TELEGRAM_BUSINESS_CHATS.LAST_HEARD_AT.desc())
        .limit(MOST_LISTED)
        .fetch(this::known);
  }

  boolean isConfigured(long chat) {
    return settings.all() || settings.chats().contains(chat);
  }

  String describe(long owner, long chat) {
    return describe(chat, find(owner, chat).map(Known::name).orElse(""));
  }

  /** The id comes first, since anyone can take any name. */
  static String describe(long chat, String name) {
    return "your chat " + chat + " with “" + name + "”";
  }

  private Known known(TelegramBusinessChatsRecord row) {
    return new Known(
        row.getOwnerId(),
        row.getChatId(),
        row.getName(),
        requireNonNullElse(row.getChosen(), isConfigured(row.getChatId())),
        row.getLastHeardAt());
  }

  private Condition isConnection(String id) {
    return TELEGRAM_CONNECTIONS.BOT.eq(bot).and(TELEGRAM_CONNECTIONS.CONNECTION_ID.eq(id));
  }

  private Condition isChat(long owner, long chat) {
    return TELEGRAM_BUSINESS_CHATS
        .BOT
        .eq(bot)
        .and(TELEGRAM_BUSINESS_CHATS.OWNER_ID.eq(owner))
        .and(TELEGRAM_BUSINESS_CHATS.CHAT_ID.eq(chat));
  }
}
