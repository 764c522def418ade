package dev.reeve.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.reeve.base.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Serves the {@link Script} on loopback, as a streaming OpenAI chat endpoint. */
final class ScriptedModel implements AutoCloseable {
  private static final int BYTES_PER_TOKEN = 4;

  private final HttpServer server;
  private final Duration wordPause;

  ScriptedModel(Duration wordPause) throws IOException {
    this.wordPause = wordPause;
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.createContext("/v1/chat/completions", this::answer);
    server.start();
  }

  String baseUrl() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] request = exchange.getRequestBody().readAllBytes();
      List<String> results =
          Json.MAPPER
              .readTree(request)
              .path("messages")
              .valueStream()
              .filter(message -> message.path("role").asString("").equals("tool"))
              .map(message -> message.path("content").toString())
              .toList();
      Script.Step step = Script.next(results);
      exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
      exchange.sendResponseHeaders(200, 0);
      for (String word : step.text().split("(?<= )", -1)) {
        LockSupport.parkNanos(wordPause.toNanos());
        sendChoice(exchange, Map.of("index", 0, "delta", Map.of("content", word)));
      }
      if (!step.tool().isEmpty()) {
        var function = Map.of("name", step.tool(), "arguments", Json.write(step.arguments()));
        var call =
            Map.of(
                "index", 0, "id", "c" + results.size(), "type", "function", "function", function);
        sendChoice(exchange, Map.of("index", 0, "delta", Map.of("tool_calls", List.of(call))));
      }
      String reason = step.tool().isEmpty() ? "stop" : "tool_calls";
      sendChoice(exchange, Map.of("index", 0, "delta", Map.of(), "finish_reason", reason));
      var usage =
          Map.of(
              "prompt_tokens", request.length / BYTES_PER_TOKEN,
              "completion_tokens", step.text().length() / BYTES_PER_TOKEN);
      send(exchange, Json.write(Map.of("choices", List.of(), "usage", usage)));
      send(exchange, "[DONE]");
    }
  }

  private static void sendChoice(HttpExchange exchange, Map<String, ?> choice) throws IOException {
    send(exchange, Json.write(Map.of("choices", List.of(choice))));
  }

  private static void send(HttpExchange exchange, String data) throws IOException {
    exchange.getResponseBody().write(("data: " + data + "\n\n").getBytes(UTF_8));
    exchange.getResponseBody().flush();
  }
}
