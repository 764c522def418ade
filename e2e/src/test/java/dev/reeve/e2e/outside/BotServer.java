package dev.reeve.e2e.outside;

import com.sun.net.httpserver.HttpExchange;
import dev.reeve.e2e.base.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A Bot API that enforces Telegram's limits, and records whatever breaks them. */
public final class BotServer implements AutoCloseable {
  public static final String TOKEN = "7000001:dummy-bot-token-0123456789abcdefghi";
  public static final String USERNAME = "reeve_test_bot";

  private record Fault(Predicate<BotCall> on, BotRefusal refusal, boolean once) {}

  private final BotUpdates updates = new BotUpdates();
  private final List<BotCall> calls = new CopyOnWriteArrayList<>();
  private final Map<Integer, BotMessage> messages = new ConcurrentSkipListMap<>();
  private final Map<String, String> files = new ConcurrentHashMap<>();
  private final Map<String, Map<String, ?>> connections = new ConcurrentHashMap<>();
  private final Map<Long, Instant> floods = new ConcurrentHashMap<>();
  private final List<Fault> faults = new CopyOnWriteArrayList<>();
  private final List<String> violations = new CopyOnWriteArrayList<>();
  private final AtomicInteger ids = new AtomicInteger();
  private final Loopback server = new Loopback(this::serve);

  public String url() {
    return server.url();
  }

  public BotUpdates updates() {
    return updates;
  }

  public int nextId() {
    return ids.incrementAndGet();
  }

  /** Every request but the polls, whether or not it succeeded. */
  public Stream<BotCall> calls() {
    return calls.stream();
  }

  /** In the order of their sending, without those that were deleted. */
  public Stream<BotMessage> messages() {
    return messages.values().stream();
  }

  public List<String> violations() {
    return List.copyOf(violations);
  }

  public void refuseOnce(Predicate<BotCall> on, BotRefusal refusal) {
    faults.add(new Fault(on, refusal, true));
  }

  public void refuse(Predicate<BotCall> on, BotRefusal refusal) {
    faults.add(new Fault(on, refusal, false));
  }

  public void stopRefusing() {
    faults.clear();
  }

  /** Returns the file's id. */
  public String upload(String content) {
    String id = "file" + nextId();
    files.put(id, content);
    return id;
  }

  /** Gives the user's business connection a new id, which ends its earlier ones. */
  public String connect(long user, boolean enabled) {
    String id = "connection-" + nextId();
    Map<String, ?> connection =
        Map.of(
            "id",
            id,
            "user",
            user(user),
            "user_chat_id",
            user,
            "date",
            Instant.now().getEpochSecond(),
            "is_enabled",
            enabled,
            "rights",
            Map.of("can_reply", true));
    connections.values().removeIf(earlier -> earlier.get("user").equals(user(user)));
    connections.put(id, connection);
    updates.add("business_connection", connection);
    return id;
  }

  public static Map<String, ?> user(long id) {
    return Map.of("id", id, "is_bot", false, "first_name", "User " + id);
  }

  @Override
  public void close() {
    server.close();
  }

  private void serve(HttpExchange exchange) throws IOException, InterruptedException {
    String path = exchange.getRequestURI().getPath();
    String last = path.substring(path.lastIndexOf('/') + 1);
    if (path.equals("/file/bot" + TOKEN + "/documents/" + last)) {
      Loopback.respond(exchange, 200, "application/octet-stream", files.get(last));
      return;
    }
    BotCall call = BotCall.read(last, exchange);
    try {
      if (!path.equals("/bot" + TOKEN + "/" + last)) {
        throw BotRefusal.of(401, "Unauthorized");
      }
      Object result = last.equals("getUpdates") ? updates.poll(call) : answer(call);
      Loopback.respond(
          exchange, 200, "application/json", Json.write(Map.of("ok", true, "result", result)));
    } catch (BotRefusal refusal) {
      if (refusal.cause == BotRefusal.Cause.PROXY) {
        Loopback.respond(exchange, refusal.code, "text/html", refusal.getMessage());
        return;
      }
      if (refusal.cause == BotRefusal.Cause.CLIENT) {
        violations.add(refusal.getMessage() + " in " + call);
      }
      Map<String, ?> error =
          Map.of(
              "ok",
              false,
              "error_code",
              refusal.code,
              "description",
              refusal.getMessage(),
              "parameters",
              refusal.retryAfter == 0 ? Map.of() : Map.of("retry_after", refusal.retryAfter));
      Loopback.respond(exchange, refusal.code, "application/json", Json.write(error));
    }
  }

  private synchronized Object answer(BotCall call) {
    calls.add(call);
    applyFaults(call);
    return carryOut(call);
  }

  private Object carryOut(BotCall call) {
    return switch (call.method()) {
      case "getMe" ->
          Map.of("id", 7_000_001, "is_bot", true, "first_name", "Reeve", "username", USERNAME);
      case "sendMessage" -> send(BotMessage.of(nextId(), call, call));
      case "sendDocument" ->
          send(new BotMessage(nextId(), call, call.parameters().text("document"), Map.of()));
      case "editMessageText" -> edit(call);
      case "deleteMessage" -> messages.remove((int) call.number("message_id")) != null;
      case "sendMessageDraft" -> {
        check(
            call.chat() > 0 && call.number("draft_id") != 0,
            "drafts need a private chat and an id");
        yield BotMessage.of(0, call, call) != null;
      }
      case "answerCallbackQuery" -> check(call.text("text").length() <= 200, "MESSAGE_TOO_LONG");
      case "sendChatAction", "setMyCommands" -> true;
      case "getFile" ->
          Map.of("file_id", call.text("file_id"), "file_path", "documents/" + call.text("file_id"));
      case "getBusinessConnection" -> connection(call);
      case "setWebhook" -> {
        updates.setWebhook(call);
        yield check(
            call.text("secret_token").matches("[\\w-]{1,256}"),
            "secret token contains unallowed characters");
      }
      case "getWebhookInfo" ->
          // Nothing here delivers to a webhook.
          Map.of(
              "url",
              updates.webhookUrl(),
              "pending_update_count",
              1,
              "last_error_message",
              "Connection refused");
      case "deleteWebhook" -> {
        updates.setWebhook(null);
        yield true;
      }
      default -> throw BotRefusal.malformed("method not found");
    };
  }

  private void applyFaults(BotCall call) {
    check(
        !Instant.now().isBefore(floods.getOrDefault(call.chat(), Instant.MIN)),
        "retry_after has not passed");
    for (Fault fault : List.copyOf(faults)) {
      if (fault.on().test(call)) {
        if (fault.once()) {
          faults.remove(fault);
        }
        floods.put(call.chat(), Instant.now().plusSeconds(fault.refusal().retryAfter));
        if (fault.refusal().cause == BotRefusal.Cause.LOST_ANSWER) {
          carryOut(call);
        }
        throw fault.refusal();
      }
    }
  }

  private Map<String, ?> send(BotMessage message) {
    if (message.sentBy().parameters().has("business_connection_id")
        && !connection(message.sentBy()).get("is_enabled").equals(true)) {
      throw BotRefusal.of(400, "Bad Request: BUSINESS_CONNECTION_INVALID");
    }
    messages.put(message.id(), message);
    return Map.of(
        "message_id",
        message.id(),
        "date",
        Instant.now().getEpochSecond(),
        "chat",
        Map.of("id", message.chat()));
  }

  private Map<String, ?> edit(BotCall call) {
    BotMessage old = messages.get((int) call.number("message_id"));
    if (old == null || old.chat() != call.chat()) {
      throw BotRefusal.of(400, "Bad Request: message to edit not found");
    }
    BotMessage edited = BotMessage.of(old.id(), old.sentBy(), call);
    if (edited.equals(old)) {
      throw BotRefusal.of(400, "Bad Request: message is not modified");
    }
    return send(edited);
  }

  private Map<String, ?> connection(BotCall call) {
    return Optional.ofNullable(connections.get(call.text("business_connection_id")))
        .orElseThrow(() -> BotRefusal.of(400, "Bad Request: business connection not found"));
  }

  private static boolean check(boolean holds, String otherwise) {
    if (!holds) {
      throw BotRefusal.malformed(otherwise);
    }
    return true;
  }
}
