package dev.reeve.channel.telegram;

import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static java.util.Objects.requireNonNullElse;

import dev.reeve.base.db.Database;
import dev.reeve.migrations.jooq.tables.records.SessionsRecord;
import dev.reeve.migrations.jooq.tables.records.TelegramChatsRecord;
import dev.reeve.record.approval.Approval;
import dev.reeve.record.approval.Waiter;
import dev.reeve.record.session.SessionId;
import java.util.List;
import java.util.Optional;

/** Where the owners hear of a session, and what they call it. */
final class Addresses {
  private final Database database;
  private final Owners owners;
  private final Chats chats;
  private final BusinessChats business;

  Addresses(Database database, Owners owners, Chats chats, BusinessChats business) {
    this.database = database;
    this.owners = owners;
    this.chats = chats;
    this.business = business;
  }

  List<Place> of(Approval card) {
    if (card.waiters().isEmpty()) {
      return owners.privateChats();
    }
    return card.waiters().stream()
        .map(Waiter::owner)
        .distinct()
        .flatMap(owner -> of(owner).stream())
        .distinct()
        .toList();
  }

  /**
   * Never the other person's side of a business chat, nor the chat of one who is no longer an
   * owner.
   */
  List<Place> of(String owner) {
    return chatOf(owner)
        .filter(chat -> owners.includes(chat.getStartedBy()))
        .map(chat ->
            List.of(
                chat.getBusinessOwner() == Chats.OWN
                    ? Place.of(chat)
                    : business.controlChat(chat.getBusinessOwner())))
        .orElseGet(owners::privateChats);
  }

  /** Where to turn when a group or topic is closed to the bot. A private chat has no stand-in. */
  List<Place> insteadOf(Place refused) {
    if (refused.chat() < 0) {
      return owners.privateChats();
    }
    return refused.thread() == 0 ? List.of() : List.of(Place.privateChat(refused.chat()));
  }

  String describe(String owner) {
    Optional<TelegramChatsRecord> chat =
        chatOf(owner).filter(found -> found.getBusinessOwner() != Chats.OWN);
    return row(owner)
            .map(session ->
                "%s (role %s%s)"
                    .formatted(
                        session.getId(),
                        session.getRole(),
                        session.getProject() == null ? "" : ", project " + session.getProject()))
            .orElse(owner)
        + chat.map(
                found -> ", for " + business.describe(found.getBusinessOwner(), found.getChatId()))
            .orElse("");
  }

  /** A child's cards go where its first ancestor's do. */
  private Optional<TelegramChatsRecord> chatOf(String owner) {
    return row(owner)
        .flatMap(session -> chats.of(requireNonNullElse(session.getRoot(), session.getId())));
  }

  private Optional<SessionsRecord> row(String owner) {
    return SessionId.ofOwner(owner)
        .flatMap(id -> database.sql().fetchOptional(SESSIONS, SESSIONS.ID.eq(id.value())));
  }
}
