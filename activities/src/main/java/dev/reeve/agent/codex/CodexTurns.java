package dev.reeve.agent.codex;

import dev.reeve.agent.vendor.Link;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The turns of one conversation in Codex: starting, steering, and telling Reeve of their ends. */
final class CodexTurns {
  /** In a row, with no call of a tool between them. */
  private static final int MOST_OVERFLOWS = 2;

  private final Rpc rpc;
  private final Link link;
  private final String thread;
  private final AtomicInteger overflows = new AtomicInteger();

  private String turn = "";
  private int speakers;
  private @Nullable JsonNode ending;

  CodexTurns(Rpc rpc, Link link, String thread) {
    this.rpc = rpc;
    this.link = link;
    this.thread = thread;
  }

  /**
   * The words go straight into the history. Given as a turn's input, a {@code $name} in them would
   * make Codex read that skill from the workspace, unasked.
   */
  void say(String text) throws IOException, InterruptedException {
    progressed();
    boolean steers = beginSpeaking();
    if (!text.isEmpty()) {
      var content = List.of(Map.of("type", "input_text", "text", text));
      inject(List.of(Map.of("type", "message", "role", "user", "content", content)));
    }
    start(steers);
  }

  void inject(List<Map<String, ?>> items) throws IOException, InterruptedException {
    var _ = rpc.call("thread/inject_items", Map.of("threadId", thread, "items", items));
  }

  void progressed() {
    overflows.set(0);
  }

  synchronized boolean isRunning() {
    return !turn.isEmpty() && (ending == null || !ending.path("id").asString("").equals(turn));
  }

  /** The id of the last turn, unless it still runs. */
  synchronized Optional<String> lastEnded() {
    return turn.isEmpty() || isRunning() ? Optional.empty() : Optional.of(turn);
  }

  synchronized void ended(JsonNode ended) {
    ending = ended;
    reportEnding();
  }

  private synchronized boolean beginSpeaking() {
    speakers++;
    return isRunning();
  }

  /** Codex refuses this while a turn runs, and that turn then takes what was injected. */
  private void start(boolean steers) throws IOException, InterruptedException {
    String started = null;
    try {
      started =
          rpc.call("turn/start", Map.of("threadId", thread, "input", List.of()))
              .at("/turn/id")
              .asString("");
    } catch (Rpc.Refused refused) {
      if (!steers) {
        throw refused;
      }
    }
    synchronized (this) {
      speakers--;
      turn = started == null ? turn : started;
      reportEnding();
    }
  }

  /** A turn that ends while words are on their way may be followed by one that takes them. */
  private void reportEnding() {
    if (speakers > 0 || ending == null || isRunning()) {
      return;
    }
    if (ending.path("status").asString("").equals("completed")) {
      link.ended();
    } else if (ending.at("/error/codexErrorInfo").asString("").equals("contextWindowExceeded")
        && overflows.incrementAndGet() <= MOST_OVERFLOWS) {
      speakers++;
      Thread.startVirtualThread(this::goOnAfterOverflow);
    } else {
      link.failed(ending.at("/error/message").asString("Codex gave up its turn."));
    }
  }

  /** Codex gives such a turn up, and compacts at the start of the next. */
  private void goOnAfterOverflow() {
    try {
      start(false);
    } catch (IOException | InterruptedException e) {
      link.failed(String.valueOf(e.getMessage()));
    }
  }
}
