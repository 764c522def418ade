package dev.reeve.channel.telegram;

import com.pengrad.telegrambot.model.Message;
import com.pengrad.telegrambot.model.MessageEntity;
import com.pengrad.telegrambot.model.Update;
import com.pengrad.telegrambot.utility.BotUtils;
import dev.reeve.base.json.Json;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** All that a message says, of which Telegram puts only a part in its text. */
final class Wording {
  private static final Set<String> MEDIA =
      Set.of("animation", "audio", "document", "map", "photo", "video", "voice_note");
  private static final List<String> HOLD_WORDS =
      List.of("text", "expression", "alternative_text", "summary", "caption", "credit");

  private Wording() {}

  /** A rich message has blocks and no text. Here it has their words as its text. */
  static Update parse(String update) {
    JsonNode tree = Json.MAPPER.readTree(update);
    for (JsonNode part : tree) {
      if (part instanceof ObjectNode message && message.has("rich_message")) {
        message.put("text", blocks(message.remove("rich_message").path("blocks")));
      }
    }
    return BotUtils.parseUpdate(tree.toString());
  }

  /** The text or the caption, and after it the addresses that hide behind its words. */
  static String of(Message message) {
    return Stream.concat(
            Stream.of(message.text(), message.caption()),
            Stream.of(message.entities(), message.captionEntities())
                .filter(Objects::nonNull)
                .flatMap(Stream::of)
                .map(MessageEntity::url)
                .distinct())
        .filter(Objects::nonNull)
        .collect(Collectors.joining("\n"));
  }

  private static String blocks(JsonNode blocks) {
    return blocks.valueStream().map(Wording::block).collect(Collectors.joining("\n"));
  }

  private static String block(JsonNode block) {
    if (block.isArray()) {
      return block.valueStream().map(Wording::inline).collect(Collectors.joining(" | "));
    }
    String type = block.path("type").stringValue("");
    String label = block.has("label") ? inline(block.path("label")) + " " : "";
    return label
        + Stream.of(
                MEDIA.contains(type) ? "[" + type + ", left out]" : "",
                inline(block),
                blocks(block.path("blocks")),
                blocks(block.path("items")),
                blocks(block.path("cells")))
            .filter(words -> !words.isEmpty())
            .collect(Collectors.joining("\n"));
  }

  private static String inline(JsonNode text) {
    if (!text.isContainer()) {
      return text.stringValue("");
    }
    Stream<JsonNode> parts =
        text.isArray() ? text.valueStream() : HOLD_WORDS.stream().map(text::path);
    String words = parts.map(Wording::inline).collect(Collectors.joining());
    String url = text.path("url").stringValue(words);
    return url.equals(words) ? words : words + " (" + url + ")";
  }
}
