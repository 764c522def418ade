package dev.reeve.channel.telegram.mtproto;

import dev.reeve.base.json.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.stream.LongStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * TDLib with one account, as its documentation describes it: chats are unknown until they are
 * loaded, and history comes in short pages that overlap.
 */
final class ScriptedTdlib implements TdJson {
  static final long USER = 42;
  static final int MESSAGES = 250;

  final List<JsonNode> requests = new ArrayList<>();
  private final Queue<String> events = new ArrayDeque<>();
  private String state = "authorizationStateWaitPhoneNumber";
  private int clients;
  private boolean loaded;

  @Override
  public int createClient() {
    return ++clients;
  }

  @Override
  public void send(int client, String text) {
    JsonNode request = Json.MAPPER.readTree(text);
    requests.add(request);
    events.add(of("updateOption").put("@client_id", client).toString());
    events.add(
        answer(request)
            .put("@client_id", client)
            .put("@extra", request.path("@extra").asLong(0))
            .toString());
    if (List.of("close", "logOut").contains(TdClient.typeOf(request))) {
      events.add(
          of("updateAuthorizationState")
              .put("@client_id", client)
              .set("authorization_state", of("authorizationStateClosed"))
              .toString());
    }
  }

  @Override
  public String receive() {
    return events.poll();
  }

  private ObjectNode answer(JsonNode request) {
    return switch (TdClient.typeOf(request)) {
      case "getAuthorizationState" -> of(state);
      case "setAuthenticationPhoneNumber" -> enter("authorizationStateWaitCode");
      case "checkAuthenticationCode" ->
          request.path("code").asString().equals("12345")
              ? enter("authorizationStateWaitPassword")
              : error("PHONE_CODE_INVALID");
      case "checkAuthenticationPassword" -> enter(TdClient.READY);
      case "getMe" -> of("user").put("id", USER);
      case "loadChats" -> {
        loaded = true;
        yield of("ok");
      }
      case "getChat" -> loaded ? of("chat").put("title", "Ann") : error("Chat not found");
      case "getChatHistory" -> loaded ? page(request) : error("Chat not found");
      case "searchMessages" -> {
        ObjectNode found = of("foundMessages").put("next_offset", "");
        found.putArray("messages").add(message(BusinessFence.SERVICE_CHAT, 1)).add(message(7, 2));
        yield found;
      }
      default -> of("ok");
    };
  }

  private static ObjectNode page(JsonNode request) {
    long from = request.path("from_message_id").asLong() >> 20;
    int limit = request.path("limit").asInt();
    if (limit < 1 || limit > 100) {
      return error("Parameter limit is out of range");
    }
    ObjectNode page = of("messages");
    ArrayNode messages = page.putArray("messages");
    LongStream.iterate(from == 0 ? MESSAGES : from, n -> n > 0, n -> n - 1)
        .limit(from == 0 ? 1 : Math.min(limit, 30))
        .forEach(n -> messages.add(message(request.path("chat_id").asLong(), n)));
    return page;
  }

  private static ObjectNode message(long chat, long number) {
    ObjectNode message =
        of("message")
            .put("id", number << 20)
            .put("chat_id", chat)
            .put("date", number)
            .put("is_outgoing", number % 2 == 1);
    message.set("sender_id", of("messageSenderUser").put("user_id", chat));
    return message.set(
        "content", of("messageText").set("text", of("formattedText").put("text", "No. " + number)));
  }

  private ObjectNode enter(String next) {
    state = next;
    return of("ok");
  }

  private static ObjectNode error(String message) {
    return of("error").put("code", 400).put("message", message);
  }

  private static ObjectNode of(String type) {
    return Json.MAPPER.createObjectNode().put("@type", type);
  }
}
