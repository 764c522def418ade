package dev.reeve.channel.telegram;

import com.pengrad.telegrambot.model.Message;
import com.pengrad.telegrambot.request.AbstractSendRequest;
import dev.reeve.migrations.jooq.tables.records.TelegramCardsRecord;
import dev.reeve.migrations.jooq.tables.records.TelegramChatsRecord;

/**
 * A chat of the bot's, or a topic in one.
 *
 * @param thread 0 outside a topic
 */
record Place(long chat, long thread) {
  /** Reply threads carry a thread's id too, and are no topics. */
  static Place of(Message message) {
    boolean inTopic =
        Boolean.TRUE.equals(message.isTopicMessage()) && message.messageThreadId() != null;
    return new Place(message.chat().id(), inTopic ? message.messageThreadId() : 0);
  }

  static Place of(TelegramChatsRecord chat) {
    return new Place(chat.getChatId(), chat.getThreadId());
  }

  static Place of(TelegramCardsRecord copy) {
    return new Place(copy.getChatId(), copy.getThreadId());
  }

  static Place privateChat(long user) {
    return new Place(user, 0);
  }

  <T extends AbstractSendRequest<T>> T address(T request) {
    return thread == 0 ? request : request.messageThreadId(thread);
  }
}
