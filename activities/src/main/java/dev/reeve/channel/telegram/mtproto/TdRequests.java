package dev.reeve.channel.telegram.mtproto;

import dev.reeve.base.json.Json;
import java.nio.file.Path;
import tools.jackson.databind.node.ObjectNode;

/** Every request that Reeve makes of TDLib. None sends, changes or marks a message. */
final class TdRequests {
  private TdRequests() {}

  static ObjectNode parameters(Path directory, int apiId, String apiHash) {
    return of("setTdlibParameters")
        .put("database_directory", directory.toString())
        .put("use_message_database", true)
        .put("api_id", apiId)
        .put("api_hash", apiHash)
        .put("system_language_code", "en")
        .put("device_model", "Reeve")
        .put("application_version", "1");
  }

  static ObjectNode state() {
    return of("getAuthorizationState");
  }

  static ObjectNode phoneNumber(String number) {
    return of("setAuthenticationPhoneNumber").put("phone_number", number);
  }

  static ObjectNode code(String code) {
    return of("checkAuthenticationCode").put("code", code);
  }

  static ObjectNode password(String password) {
    return of("checkAuthenticationPassword").put("password", password);
  }

  static ObjectNode emailAddress(String address) {
    return of("setAuthenticationEmailAddress").put("email_address", address);
  }

  static ObjectNode emailCode(String code) {
    return of("checkAuthenticationEmailCode")
        .set("code", of("emailAddressAuthenticationCode").put("code", code));
  }

  static ObjectNode me() {
    return of("getMe");
  }

  static ObjectNode chat(long chat) {
    return of("getChat").put("chat_id", chat);
  }

  static ObjectNode loadChats(String list) {
    return of("loadChats").put("limit", 100).set("chat_list", of(list));
  }

  static ObjectNode chats(int limit) {
    return of("getChats").put("limit", limit);
  }

  static ObjectNode history(long chat, long from, int limit) {
    return of("getChatHistory")
        .put("chat_id", chat)
        .put("from_message_id", from)
        .put("limit", limit);
  }

  static ObjectNode searchChat(long chat, String query, long from, int limit) {
    return of("searchChatMessages")
        .put("chat_id", chat)
        .put("query", query)
        .put("from_message_id", from)
        .put("limit", limit);
  }

  static ObjectNode searchAll(String query, String offset, int limit) {
    return of("searchMessages").put("query", query).put("offset", offset).put("limit", limit);
  }

  static ObjectNode logOut() {
    return of("logOut");
  }

  static ObjectNode close() {
    return of("close");
  }

  private static ObjectNode of(String type) {
    return Json.MAPPER.createObjectNode().put("@type", type);
  }
}
