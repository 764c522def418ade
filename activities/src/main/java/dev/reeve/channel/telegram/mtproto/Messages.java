package dev.reeve.channel.telegram.mtproto;

import dev.reeve.base.json.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads an open account's chats, as lines of JSON. */
final class Messages {

  private static final int PAGE = 100;
  private static final int MOST_PAGES = 50;

  private final TdClient client;

  Messages(TdClient client) {
    this.client = client;
  }

  /**
   * The latest messages before one, oldest first. TDLib gives as few at a time as it likes, so only
   * a page with nothing new is the end.
   */
  List<JsonNode> history(long chat, String query, long before, int limit)
      throws InterruptedException {
    meet(chat);
    NavigableMap<Long, JsonNode> found = new TreeMap<>();
    for (long from = before; found.size() < limit; from = found.firstKey()) {
      int known = found.size();
      int wanted = Math.min(PAGE, limit - known + 1);
      JsonNode page =
          client.call(
              query.isEmpty()
                  ? TdRequests.history(chat, from, wanted)
                  : TdRequests.searchChat(chat, query, from, wanted));
      for (JsonNode message : page.path("messages")) {
        long id = message.path("id").asLong(0);
        if (message.path("chat_id").asLong(0) == chat && (before == 0 || id < before)) {
          found.put(id, line(message));
        }
      }
      if (found.size() == known) {
        break;
      }
    }
    return found.values().stream().skip(Math.max(0, found.size() - limit)).toList();
  }

  List<JsonNode> search(String query, int limit) throws InterruptedException {
    List<JsonNode> found = new ArrayList<>();
    String offset = "";
    for (int page = 0;
        page < MOST_PAGES && found.size() < limit && (page == 0 || !offset.isEmpty());
        page++) {
      JsonNode answer = client.call(TdRequests.searchAll(query, offset, Math.min(PAGE, limit)));
      for (JsonNode message : answer.path("messages")) {
        long chat = message.path("chat_id").asLong(0);
        if (chat != BusinessFence.SERVICE_CHAT) {
          found.add(line(message).put("chat_id", chat));
        }
      }
      offset = answer.path("next_offset").asString("");
    }
    return found.stream().limit(limit).toList();
  }

  List<JsonNode> chats(int limit) throws InterruptedException {
    List<JsonNode> chats = new ArrayList<>();
    for (JsonNode id : client.call(TdRequests.chats(limit)).path("chat_ids")) {
      String title = client.call(TdRequests.chat(id.asLong())).path("title").asString("");
      chats.add(Json.MAPPER.createObjectNode().put("chat_id", id.asLong()).put("title", title));
    }
    return chats;
  }

  /** TDLib knows a chat only once it has loaded it. Loading is an error when no more are left. */
  private void meet(long chat) throws InterruptedException {
    for (String list : List.of("chatListMain", "chatListArchive")) {
      for (int page = 0; page < MOST_PAGES; page++) {
        if (!TdClient.isError(client.attempt(TdRequests.chat(chat)))) {
          return;
        }
        if (TdClient.isError(client.attempt(TdRequests.loadChats(list)))) {
          break;
        }
      }
    }
  }

  private static ObjectNode line(JsonNode message) {
    JsonNode content = message.path("content");
    JsonNode sender = message.path("sender_id");
    ObjectNode line =
        Json.MAPPER
            .createObjectNode()
            .put("id", message.path("id").asLong())
            .put("at", Instant.ofEpochSecond(message.path("date").asLong(0)).toString())
            .put(
                "from",
                message.path("is_outgoing").asBoolean(false)
                    ? "owner"
                    : sender.path("user_id").asString(sender.path("chat_id").asString("")));
    if (TdClient.typeOf(content).equals("messageText")) {
      return line.put("text", content.at("/text/text").asString(""));
    }
    return line.put("kind", TdClient.typeOf(content).replaceFirst("^message", ""))
        .put("text", content.at("/caption/text").asString(""));
  }
}
