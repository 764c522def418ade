package dev.reeve.e2e.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.BotCall;
import dev.reeve.e2e.outside.BotMessage;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The other person in one of an owner's private chats. */
record Counterpart(Bot bot, long id) {
  Counterpart(Bot bot) {
    this(bot, 900_000L + bot.server().nextId());
  }

  void write(String connection, String text) {
    send(connection, Map.of("text", text));
  }

  void send(String connection, Map<String, ?> content) {
    Map<String, Object> message = Phone.privateChat(bot.server(), id).message(content);
    message.put("business_connection_id", connection);
    bot.server().updates().add("business_message", message);
  }

  /** Writes for the first time, and the owner accepts the offer to have the chat answered. */
  void beChosen(String connection) {
    send(connection, Map.of("text", "Is anyone there?", "date", 1));
    Phone owner = bot.controlChat();
    assertThat(owner.awaitToast(owner.press(awaitNote("not answered"), "Answer this chat for me")))
        .contains("is answered");
  }

  void await(String text) {
    Phone.privateChat(bot.server(), id).await(text);
  }

  List<String> received() {
    return Phone.privateChat(bot.server(), id).messages().stream().map(BotMessage::text).toList();
  }

  /** In the owner's control chat. */
  BotMessage awaitNote(String text) {
    return bot.controlChat().await("chat " + id, text);
  }

  Stream<BotCall> calls() {
    return bot.server().calls().filter(call -> call.chat() == id);
  }
}
