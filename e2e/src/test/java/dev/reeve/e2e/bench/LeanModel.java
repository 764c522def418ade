package dev.reeve.e2e.bench;

import static dev.reeve.e2e.base.Names.unique;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.net.httpserver.HttpExchange;
import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Loopback;
import dev.reeve.e2e.outside.Reply;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * A chat model that neither parses nor keeps its requests, as the tests' provider does, so that it
 * leaves the cores to Reeve. It follows the last {@link Play} that a request names.
 */
final class LeanModel implements AutoCloseable {
  private static final int BYTES_PER_TOKEN = 4;

  private final Map<String, Play> plays = new ConcurrentHashMap<>();
  private final Loopback server = new Loopback(this::serve);

  String url() {
    return server.url() + "/v1";
  }

  /** The message that starts it. */
  String cue(Play play) {
    plays.put(play.name(), play);
    return play.name() + ".";
  }

  @Override
  public void close() {
    server.close();
  }

  private void serve(HttpExchange exchange) throws IOException {
    String request = new String(exchange.getRequestBody().readAllBytes(), ISO_8859_1);
    Reply.Answer answer =
        request.lastIndexOf("\"tools\":") < 0 ? Reply.say("A summary.") : play(request).next();
    var calls =
        IntStream.range(0, answer.toolCalls().size())
            .mapToObj(index -> call(index, answer.toolCalls().get(index)))
            .toList();
    var choice =
        Map.of(
            "index",
            0,
            "delta",
            Map.of("role", "assistant", "content", answer.text(), "tool_calls", calls),
            "finish_reason",
            calls.isEmpty() ? "stop" : "tool_calls");
    var usage =
        Map.of("prompt_tokens", request.length() / BYTES_PER_TOKEN, "completion_tokens", 10);
    String event = Json.write(Map.of("choices", new Object[] {choice}, "usage", usage));
    Loopback.respond(exchange, 200, "text/event-stream", "data: " + event + "\n\ndata: [DONE]\n\n");
  }

  private Play play(String request) {
    int start = request.lastIndexOf(Play.MARK);
    return plays.get(request.substring(start, request.indexOf('.', start)));
  }

  private static Map<String, ?> call(int index, Call call) {
    var function = Map.of("name", call.tool(), "arguments", call.arguments());
    return Map.of("index", index, "id", unique("call"), "type", "function", "function", function);
  }
}
