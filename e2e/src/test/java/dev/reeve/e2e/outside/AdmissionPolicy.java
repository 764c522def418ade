package dev.reeve.e2e.outside;

import com.sun.net.httpserver.HttpExchange;
import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Wait;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * An admission policy and its callback. It allows every message but those that start with "deny",
 * "garble" or "hang up".
 */
public final class AdmissionPolicy implements AutoCloseable {
  private final List<Json> requests = new CopyOnWriteArrayList<>();
  private final List<Json> callbacks = new CopyOnWriteArrayList<>();
  private final Map<String, Hold> holds = new ConcurrentHashMap<>();
  private volatile boolean refusingCallbacks;
  private final Loopback server = new Loopback(this::serve);

  /** Its keys in the admission section. */
  public String settings() {
    return "policy-url: \"%1$s/admit\", callback-url: \"%1$s/admitted\"".formatted(server.url());
  }

  /** Requests with this text wait for their answer. */
  public Hold hold(String text) {
    return holds.computeIfAbsent(text, _ -> new Hold());
  }

  public void refuseCallbacks(boolean refuse) {
    refusingCallbacks = refuse;
  }

  /** The admissions that it was asked about, in order. */
  public List<Json> admissions(String session) {
    return requests(session).stream().map(request -> request.at("admission")).toList();
  }

  public List<Json> requests(String session) {
    return requests.stream().filter(request -> request.text("sessionId").equals(session)).toList();
  }

  public List<Json> callbacks(String session) {
    return callbacks.stream().filter(call -> call.text("sessionId").equals(session)).toList();
  }

  public Json awaitCallback(String messageId) {
    return Wait.forValue(
        "the callback of " + messageId,
        () ->
            callbacks.stream().filter(call -> call.text("messageId").equals(messageId)).findAny());
  }

  @Override
  public void close() {
    server.close();
  }

  private void serve(HttpExchange exchange) throws IOException, InterruptedException {
    Json body = Loopback.body(exchange);
    if (exchange.getRequestURI().getPath().equals("/admitted")) {
      boolean taken = !refusingCallbacks && callbacks.add(body);
      exchange.sendResponseHeaders(taken ? 204 : 500, -1);
      return;
    }
    requests.add(body);
    String text = body.text("text");
    if (holds.containsKey(text)) {
      holds.get(text).pass();
    }
    if (text.startsWith("hang up")) {
      throw new IOException("Hanging up, as scripted");
    }
    String decision = text.startsWith("deny") ? "deny" : text.startsWith("garble") ? "ok" : "allow";
    Loopback.respond(
        exchange,
        200,
        "application/json",
        Json.write(Map.of("decision", decision, "reason", "as scripted")));
  }
}
