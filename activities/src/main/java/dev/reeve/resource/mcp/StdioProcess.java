package dev.reeve.resource.mcp;

import static dev.reeve.resource.mcp.McpFailure.Kind.UNANSWERED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.db.Ids;
import dev.reeve.base.json.Json;
import dev.reeve.sandbox.JailedProcess;
import io.modelcontextprotocol.modern.McpSchema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** One run of a local server. Pipes ignore interrupts, so each has a thread of its own. */
final class StdioProcess implements AutoCloseable {
  private static final int LAST_WORDS = 400;
  private static final int MOST_UNWRITTEN = 10_000;

  private final String id = Ids.next("run");
  private final LocalServers.Running running;
  private final Unasked unasked;
  private final Redaction redaction;
  private final Map<Long, CompletableFuture<JsonNode>> waiting = new ConcurrentHashMap<>();
  private final BlockingQueue<byte[]> unwritten = new LinkedBlockingQueue<>(MOST_UNWRITTEN);
  private final Deque<String> errors = new ArrayDeque<>();
  private final Thread writer;
  private final Thread errorReader;
  private volatile boolean ended;
  private volatile String ending = "exited";

  StdioProcess(LocalServers.Running running, Unasked unasked, Redaction redaction) {
    this.running = running;
    this.unasked = unasked;
    this.redaction = redaction;
    Thread.Builder threads = Thread.ofPlatform().daemon().name("mcp stdio");
    writer = threads.start(this::keepWriting);
    errorReader = threads.start(this::readErrors);
    threads.start(this::readMessages);
  }

  String id() {
    return id;
  }

  boolean hasEnded() {
    return ended;
  }

  JsonNode request(Wire.Request request, Duration timeout) throws McpFailure, InterruptedException {
    var answer = new CompletableFuture<JsonNode>();
    waiting.put(request.id(), answer);
    try {
      write(request.message());
      JsonNode response =
          ended ? MissingNode.getInstance() : answer.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
      if (response.isMissingNode()) {
        throw failure(ending);
      }
      return response;
    } catch (TimeoutException | ExecutionException _) {
      // A slow tool proves nothing, and neither does a server that is busy with one.
      if (!request.method().equals(McpSchema.METHOD_TOOLS_CALL) && waiting.size() == 1) {
        close();
      }
      throw failure("gave no answer in " + timeout.toSeconds() + " s");
    } finally {
      waiting.remove(request.id());
    }
  }

  /** A server that has stopped reading is stopped. */
  void write(Object message) {
    if (!unwritten.offer((Json.write(message) + "\n").getBytes(UTF_8))) {
      close();
    }
  }

  @Override
  public void close() {
    ended = true;
    running.process().close();
  }

  private McpFailure failure(String what) {
    String refused = running.refusals().get();
    synchronized (errors) {
      return redaction.failure(
          UNANSWERED,
          what + (refused.isEmpty() ? "" : " (" + refused + ")"),
          String.join(" ", errors));
    }
  }

  private void keepWriting() {
    JailedProcess process = running.process();
    try {
      while (true) {
        process.stdin().write(unwritten.take());
        process.stdin().flush();
      }
    } catch (IOException | InterruptedException _) {
      // The reader sees the end too, and tells those who wait.
    }
  }

  private void readMessages() {
    try {
      forEachLine(running.process().stdout(), this::hear);
      var _ = errorReader.join(Duration.ofSeconds(1));
    } catch (IOException | InterruptedException e) {
      ending = ended ? "was stopped" : "was stopped, since " + e.getMessage();
    } finally {
      close();
      writer.interrupt();
      waiting.values().forEach(answer -> answer.complete(MissingNode.getInstance()));
    }
  }

  /** Many servers also print a banner there, which is no JSON. */
  private void hear(String line) {
    JsonNode message = Messages.parse(line);
    var answer = message.has("method") ? null : waiting.get(message.path("id").asLong(0));
    if (answer == null) {
      unasked.hear(message).ifPresent(this::write);
    } else {
      answer.complete(message);
    }
  }

  private void readErrors() {
    try {
      forEachLine(running.process().stderr(), this::remember);
    } catch (IOException _) {
      // Unread, the pipe would fill and hang the server.
      close();
    }
  }

  private void remember(String line) {
    synchronized (errors) {
      errors.add(line);
      while (errors.size() > 1
          && errors.stream().mapToInt(String::length).sum() + errors.size() > LAST_WORDS) {
        errors.removeFirst();
      }
    }
  }

  private static void forEachLine(InputStream stream, Consumer<String> reader) throws IOException {
    var line = new ByteArrayOutputStream();
    byte[] buffer = new byte[16 * 1024];
    for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
      int start = 0;
      for (int i = 0; i < count; i++) {
        if (buffer[i] == '\n') {
          line.write(buffer, start, i - start);
          reader.accept(line.toString(UTF_8));
          line = new ByteArrayOutputStream();
          start = i + 1;
        }
      }
      line.write(buffer, start, count - start);
      if (line.size() > Messages.MOST_BYTES) {
        throw new IOException("it wrote a line of more than 16 MiB");
      }
    }
    reader.accept(line.toString(UTF_8));
  }
}
