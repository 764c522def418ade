package dev.reeve.e2e.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.BotMessage;
import dev.reeve.e2e.outside.BotServer;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One person's view of one chat or topic with the bot.
 *
 * @param thread 0 outside a topic
 */
record Phone(BotServer bot, long user, long chat, long thread) {
  static Phone privateChat(BotServer bot, long user) {
    return new Phone(bot, user, user, 0);
  }

  Phone heldBy(long other) {
    return new Phone(bot, other, chat, thread);
  }

  Map<String, Object> write(String text) {
    return send(Map.of("text", text));
  }

  Map<String, Object> send(Map<String, ?> content) {
    return bot.updates().add("message", message(content));
  }

  void reply(BotMessage to, String text) {
    send(Map.of("text", text, "reply_to_message", reference(to)));
  }

  /** Gives a command, and returns the bot's next message. */
  String command(String text) {
    int before = bot.nextId();
    write(text);
    return Wait.forValue(
            "an answer to " + text,
            () -> messages().stream().filter(message -> message.id() > before).findFirst())
        .text();
  }

  /** Returns the id of the press. */
  String press(BotMessage on, String label) {
    assertThat(on.buttons()).containsKey(label);
    String id = "press" + bot.nextId();
    bot.updates()
        .add(
            "callback_query",
            Map.of(
                "id",
                id,
                "from",
                BotServer.user(user),
                "chat_instance",
                "1",
                "message",
                reference(on),
                "data",
                on.buttons().get(label)));
    return id;
  }

  String awaitToast(String press) {
    return Wait.forValue(
            "the answer to " + press,
            () ->
                bot.calls()
                    .filter(call -> call.text("callback_query_id").equals(press))
                    .findFirst())
        .text("text");
  }

  /** The first that is tried here. */
  String awaitDraft() {
    return Wait.forValue(
            "a draft",
            () ->
                bot.calls()
                    .filter(call ->
                        call.method().equals("sendMessageDraft")
                            && call.number("message_thread_id") == thread)
                    .findFirst())
        .text("text");
  }

  List<BotMessage> messages() {
    return bot.messages()
        .filter(message -> message.chat() == chat && message.thread() == thread)
        .toList();
  }

  List<BotMessage> holding(String text) {
    return messages().stream().filter(message -> message.text().contains(text)).toList();
  }

  /** The latest message that holds all of these. */
  BotMessage await(String... texts) {
    return Wait.forValue(
        List.of(texts) + " in " + chat + "/" + thread,
        () ->
            messages().reversed().stream()
                .filter(message -> Stream.of(texts).allMatch(message.text()::contains))
                .findFirst());
  }

  Map<String, Object> message(Map<String, ?> content) {
    Map<String, Object> message = new HashMap<>();
    message.put("message_id", bot.nextId());
    message.put("date", Instant.now().getEpochSecond());
    message.put("from", BotServer.user(user));
    message.put("chat", Map.of("id", chat, "type", chat > 0 ? "private" : "supergroup"));
    if (thread != 0) {
      message.putAll(Map.of("message_thread_id", thread, "is_topic_message", true));
    }
    message.putAll(content);
    return message;
  }

  private Map<String, Object> reference(BotMessage to) {
    return message(Map.of("message_id", to.id(), "text", to.text()));
  }
}
