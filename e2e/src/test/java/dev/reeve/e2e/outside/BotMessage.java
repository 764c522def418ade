package dev.reeve.e2e.outside;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.e2e.base.Json;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A message of the bot's, as it stands.
 *
 * @param text what a reader sees, or a file's content
 * @param buttons the data of each, by its label
 */
public record BotMessage(int id, BotCall sentBy, String text, Map<String, String> buttons) {
  private static final int LONGEST_TEXT = 4_096;
  private static final int LONGEST_MARKUP = 32 * 1024;
  private static final int LONGEST_DATA = 64;

  /** With the text and buttons that {@code content} gives it. */
  static BotMessage of(int id, BotCall sentBy, BotCall content) {
    String source = content.text("text");
    String text =
        (content.text("parse_mode").equals("HTML") ? BotMarkup.plain(source) : source).strip();
    if (text.isEmpty() || !UTF_8.newEncoder().canEncode(text)) {
      throw BotRefusal.malformed("message text is empty, or not UTF-8");
    }
    if (text.length() > LONGEST_TEXT || source.getBytes(UTF_8).length > LONGEST_MARKUP) {
      throw BotRefusal.malformed("message is too long");
    }
    Map<String, String> buttons = new LinkedHashMap<>();
    for (Json row : content.parameters().list("reply_markup/inline_keyboard")) {
      row.node()
          .forEach(button ->
              buttons.put(
                  button.path("text").asString(), button.path("callback_data").asString("")));
    }
    if (buttons.values().stream()
        .anyMatch(data -> data.isEmpty() || data.getBytes(UTF_8).length > LONGEST_DATA)) {
      throw BotRefusal.malformed("BUTTON_DATA_INVALID");
    }
    return new BotMessage(id, sentBy, text, buttons);
  }

  public long chat() {
    return sentBy.chat();
  }

  public long thread() {
    return sentBy.number("message_thread_id");
  }

  /** Empty unless it is a file. */
  public String fileName() {
    return sentBy.text("file_name");
  }
}
