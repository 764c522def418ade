package dev.reeve.e2e.outside;

import com.sun.net.httpserver.HttpExchange;
import dev.reeve.e2e.base.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** An MCP server that counts effects by their title. An effect happens as its call arrives. */
public final class Tracker implements AutoCloseable {
  /** A PNG of one pixel, which a call with the title "picture" gets. */
  public static final String PICTURE =
      "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC";

  private static final Json TITLE_ONLY =
      Json.parse(
          """
          {"type": "object", "required": ["title"], "properties": {"title": {"type": "string"}}}
          """);

  private final Map<String, Integer> effects = new ConcurrentHashMap<>();
  private final Map<String, Hold> holds = new ConcurrentHashMap<>();
  private final Set<String> unanswered = ConcurrentHashMap.newKeySet();
  private volatile Consumer<String> work = _ -> {};
  private final Loopback server = new Loopback(this::serve);

  public String url() {
    return server.url() + "/mcp";
  }

  public int effects(String title) {
    return effects.getOrDefault(title, 0);
  }

  /** Calls with this title wait between their effect and their answer. */
  public Hold hold(String title) {
    return holds.computeIfAbsent(title, _ -> new Hold());
  }

  /** Every call runs this on its title, between its effect and its answer. */
  public void duringCalls(Consumer<String> work) {
    this.work = work;
  }

  /** The next call with this title takes effect, and then its connection is closed. */
  public void hangUpOn(String title) {
    unanswered.add(title);
  }

  @Override
  public void close() {
    server.close();
  }

  private void serve(HttpExchange exchange) throws IOException, InterruptedException {
    if (!exchange.getRequestMethod().equals("POST")) {
      exchange.sendResponseHeaders(405, -1);
      return;
    }
    Json request = Loopback.body(exchange);
    if (!request.has("id")) {
      exchange.sendResponseHeaders(202, -1);
      return;
    }
    Map<String, ?> result =
        switch (request.text("method")) {
          case "initialize" ->
              Map.of(
                  "protocolVersion",
                  request.text("params/protocolVersion"),
                  "capabilities",
                  Map.of("tools", Map.of()),
                  "serverInfo",
                  Map.of("name", "tracker", "version", "1"));
          case "tools/list" -> Map.of("tools", List.of(tool("file_issue"), tool("delete_issue")));
          case "tools/call" -> call(request.text("params/arguments/title"));
          default -> Map.of();
        };
    var response = Map.of("jsonrpc", "2.0", "id", request.at("id").node(), "result", result);
    Loopback.respond(exchange, 200, "application/json", Json.write(response));
  }

  private Map<String, ?> call(String title) throws IOException, InterruptedException {
    int count = effects.merge(title, 1, Integer::sum);
    work.accept(title);
    if (holds.containsKey(title)) {
      holds.get(title).pass();
    }
    if (unanswered.remove(title)) {
      throw new IOException("Hanging up, as scripted");
    }
    if (title.equals("picture")) {
      return Map.of(
          "content", List.of(Map.of("type", "image", "mimeType", "image/png", "data", PICTURE)));
    }
    return Map.of(
        "content",
        List.of(Map.of("type", "text", "text", "Done: " + title + (count > 1 ? ", again" : ""))));
  }

  private static Map<String, ?> tool(String name) {
    return Map.of("name", name, "description", name, "inputSchema", TITLE_ONLY.node());
  }
}
