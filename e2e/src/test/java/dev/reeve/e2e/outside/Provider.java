package dev.reeve.e2e.outside;

import static dev.reeve.e2e.base.Names.unique;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Scripted models behind the streaming APIs. A request picks its script by the model's name. */
public final class Provider implements AutoCloseable {
  /** The name of the script that stands in for every model without one. */
  public static final String ANY_OTHER = "*";

  private static final Map<String, Dialect> DIALECTS =
      Map.of(
          "/v1/chat/completions",
          new ChatDialect(),
          "/v1/responses",
          new ResponsesDialect(),
          "/v1/messages",
          new AnthropicDialect());

  private final Map<String, Script> scripts = new ConcurrentHashMap<>();
  private final Loopback server = new Loopback(this::serve);

  public String url() {
    return server.url();
  }

  /**
   * A conversation that holds n answers gets the reply at index n. So many sessions can share a
   * script, and a repeated request gets the same reply.
   */
  public Script script(Reply... steps) {
    return script(prompt ->
        prompt.step() < steps.length
            ? steps[prompt.step()]
            : Reply.error(400, "The script has no step " + prompt.step() + "."));
  }

  public Script script(Function<Prompt, Reply> replies) {
    return named(unique("model"), replies);
  }

  /** A reply for each request, whatever conversation that holds. The last is repeated. */
  public Script inOrder(Reply... replies) {
    var next = new AtomicInteger();
    return script(_ -> replies[Math.min(next.getAndIncrement(), replies.length - 1)]);
  }

  /** For a model that reeve.yaml names. It replaces an earlier script of that name. */
  public Script named(String name, Function<Prompt, Reply> replies) {
    var script = new Script(name, replies);
    scripts.put(name, script);
    return script;
  }

  @Override
  public void close() {
    server.close();
  }

  private void serve(HttpExchange exchange) throws IOException, InterruptedException {
    Dialect dialect = DIALECTS.get(exchange.getRequestURI().getPath());
    if (dialect == null) {
      exchange.sendResponseHeaders(404, -1);
      return;
    }
    Prompt prompt = dialect.read(Received.from(exchange));
    Script script = scripts.getOrDefault(prompt.body().text("model"), scripts.get(ANY_OTHER));
    switch (script == null ? Reply.error(404, "There is no such model.") : script.replyTo(prompt)) {
      case Reply.Raw raw -> {
        raw.headers().forEach(exchange.getResponseHeaders()::set);
        Loopback.respond(exchange, raw.status(), raw.contentType(), raw.body());
      }
      case Reply.Answer answer -> stream(exchange, dialect, answer);
      case Reply.Altered(Reply.Answer answer, var change) -> {
        String events = dialect.begin(answer) + dialect.text(answer.text()) + dialect.end(answer);
        Loopback.respond(exchange, 200, "text/event-stream", change.apply(events));
      }
    }
  }

  private static void stream(HttpExchange exchange, Dialect dialect, Reply.Answer answer)
      throws IOException, InterruptedException {
    exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
    exchange.sendResponseHeaders(200, 0);
    OutputStream out = exchange.getResponseBody();
    List<String> text = Dialect.halves(answer.text());
    out.write((dialect.begin(answer) + dialect.text(text.getFirst())).getBytes(UTF_8));
    if (answer.hold().isPresent()) {
      out.flush();
      answer.hold().get().pass();
    }
    out.write((dialect.text(text.getLast()) + dialect.end(answer)).getBytes(UTF_8));
  }
}
