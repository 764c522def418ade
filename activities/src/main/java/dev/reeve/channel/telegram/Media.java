package dev.reeve.channel.telegram;

import com.pengrad.telegrambot.model.Message;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Words for what a message holds. */
final class Media {
  private Media() {}

  /** Empty for plain text, and for Telegram's own notices, such as of a pinned message. */
  static Optional<String> kindOf(Message message) {
    Map<String, @Nullable Object> kinds = new LinkedHashMap<>();
    kinds.put("a photo", message.photo());
    kinds.put("a sticker", message.sticker());
    kinds.put("a voice message", message.voice());
    kinds.put("a video", message.video());
    kinds.put("a video message", message.videoNote());
    kinds.put("audio", message.audio());
    kinds.put("a file", message.document());
    kinds.put("a location", message.location());
    kinds.put("a contact", message.contact());
    kinds.put("a poll", message.poll());
    kinds.put("a checklist", message.checklist());
    kinds.put("a story", message.story());
    kinds.put("a throw of dice", message.dice());
    return kinds.entrySet().stream()
        .filter(kind -> kind.getValue() != null)
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** Marks every line, so that none can pass for the user's or Reeve's. */
  static String quoted(String words) {
    return "> " + words.replaceAll("\\R", "\n> ");
  }
}
