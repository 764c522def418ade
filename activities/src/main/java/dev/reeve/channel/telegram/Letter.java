package dev.reeve.channel.telegram;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.reeve.channel.telegram.markup.Styled;
import org.jspecify.annotations.Nullable;

/** A piece of work in the outbox. The names and fields are stored. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
sealed interface Letter {
  /** The letters of one lane are dealt with in order. */
  String lane();

  /** Telegram's limits are for a whole chat, whatever its topics, and so are the lanes. */
  sealed interface ToChat extends Letter {
    long chat();

    @Override
    default String lane() {
      return "to " + chat();
    }
  }

  /** For a chat, or a topic in one. */
  sealed interface ToPlace extends ToChat {
    Place place();

    @Override
    default long chat() {
      return place().chat();
    }
  }

  /** An update from Telegram, as it came. */
  record Incoming(String lane, String update) implements Letter {}

  /** A turn has ended, whose events start at the sequence {@code from}. */
  record Ended(String lane, String session, int turn, long from) implements Letter {}

  /** A message of the bot's own. Only an offer to answer a business chat has {@code offer}. */
  record Say(Place place, Styled.Part part, @Nullable String session, @Nullable Long offer)
      implements ToPlace {}

  /** A file of a session's, which is read when its turn comes. */
  record Upload(Place place, String session, String path) implements ToPlace {}

  /** Text that is too long to send as messages. */
  record Attach(Place place, String session, String name, String text) implements ToPlace {}

  /** A message that shows a card is to be sent, or brought up to date. */
  record Draw(long chat, long copy) implements ToChat {}

  /** A card was pressed on a message that is not on record, unless a letter ahead records it. */
  record Adopt(long chat, int message, String card, int version) implements ToChat {}

  /**
   * A reply on an owner's behalf.
   *
   * @param begun whether an attempt may have reached the other person
   */
  record Reply(long owner, long chat, String session, String text, boolean begun)
      implements Letter {
    @Override
    public String lane() {
      return "for " + owner + " to " + chat;
    }

    Reply begun(boolean now) {
      return new Reply(owner, chat, session, text, now);
    }
  }
}
