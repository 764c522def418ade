package dev.reeve.e2e.outside;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Telegram's HTML, read as strictly as Telegram reads it. */
final class BotMarkup {
  private static final Pattern TOKEN =
      Pattern.compile(
          "<(b|i|s|u|pre|code|blockquote|a)(?: (?:href|class)=\"[^\"<>]+\")?>|</(\\w+)>|&(lt|gt|amp|quot);|([^<>&]+)|(.)");
  private static final Map<String, String> ENTITIES =
      Map.of("lt", "<", "gt", ">", "amp", "&", "quot", "\"");
  private static final int MOST_ENTITIES = 100;

  private BotMarkup() {}

  /** The text that a reader sees. */
  static String plain(String html) {
    var text = new StringBuilder();
    Deque<String> open = new ArrayDeque<>();
    int entities = 0;
    for (Matcher token = TOKEN.matcher(html); token.find(); ) {
      if (token.group(1) != null) {
        open.push(token.group(1));
        entities++;
      } else if (token.group(3) != null) {
        text.append(ENTITIES.get(token.group(3)));
      } else if (token.group(4) != null) {
        text.append(token.group(4));
      } else if (token.group(5) != null || !token.group(2).equals(open.poll())) {
        throw BotRefusal.malformed("can't parse entities: unexpected " + token.group());
      }
    }
    if (!open.isEmpty() || entities > MOST_ENTITIES) {
      throw BotRefusal.malformed("can't parse entities: an unclosed tag, or too many");
    }
    return text.toString();
  }
}
