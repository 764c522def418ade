package dev.reeve.agent.codex;

import static java.util.Objects.requireNonNull;

import dev.reeve.agent.vendor.Driver;
import dev.reeve.agent.vendor.Link;
import dev.reeve.agent.vendor.Resumption;
import dev.reeve.agent.vendor.SessionLost;
import dev.reeve.agent.vendor.Setup;
import dev.reeve.base.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Speaks with one {@code codex app-server}. Its hook asks before every tool, and can give the
 * reason for a denial. A command or a patch then asks again, over the process's own pipe.
 */
final class CodexDriver implements Driver {
  private final Setup setup;
  private final Link link;

  private final Rpc rpc;
  private volatile @Nullable CallReports reports;
  private volatile boolean closed;
  private String thread = "";

  /** Guards the three fields below. */
  private final Object turns = new Object();

  private String turn = "";
  private boolean saying;
  private @Nullable JsonNode ending;

  CodexDriver(Setup setup, Link link) {
    this.setup = setup;
    this.link = link;

    rpc = new Rpc(link);
  }

  @Override
  public String open(@Nullable Resumption resumption)
      throws IOException, InterruptedException, SessionLost {
    Handshake.Conversation conversation =
        new Handshake(rpc, setup).open(resumption == null ? null : resumption.session());
    thread = conversation.id();
    var opened = new CallReports(link, conversation.rollout(), this::inTurn);
    reports = opened;
    opened.start();
    if (closed) {
      opened.close();
    }
    if (resumption != null) {
      injectResults(resumption, opened.rollout());
    }
    return thread;
  }

  /**
   * The words go straight into the history. Given as a turn's input, a {@code $name} in them would
   * make Codex read that skill from the workspace, unasked.
   */
  @Override
  public void say(String text) throws IOException, InterruptedException {
    boolean steers;
    synchronized (turns) {
      steers = inTurn();
      saying = true;
    }
    if (!text.isEmpty()) {
      var content = List.of(Map.of("type", "input_text", "text", text));
      inject(List.of(Map.of("type", "message", "role", "user", "content", content)));
    }
    String started = null;
    try {
      started =
          rpc.call("turn/start", Map.of("threadId", thread, "input", List.of()))
              .at("/turn/id")
              .asString("");
    } catch (Rpc.Refused stillRunning) {
      if (!steers) {
        throw stillRunning;
      }
    }
    synchronized (turns) {
      saying = false;
      turn = started == null ? turn : started;
      reportEnding();
    }
    requireNonNull(reports).stir();
  }

  @Override
  public void awaitStored(List<String> calls) throws IOException, InterruptedException {
    String ended;
    synchronized (turns) {
      ended = inTurn() ? "" : turn;
    }
    requireNonNull(reports)
        .await(rollout -> rollout.holds(calls) && (ended.isEmpty() || rollout.holdsEndOf(ended)));
  }

  @Override
  public void hear(JsonNode line) {
    CallReports calls = reports;
    JsonNode params = line.path("params");
    if (!line.has("method")) {
      rpc.settle(line);
    } else if (line.has("id")) {
      answerRequest(line);
    } else if (calls != null) {
      switch (line.path("method").asString("")) {
        case "item/started" -> calls.started(params.path("item"));
        case "item/completed" -> calls.completed(params.path("item"));
        case "turn/completed" -> turnEnded(params.path("turn"));
        default -> {}
      }
      calls.stir();
    }
  }

  @Override
  public JsonNode answer(JsonNode hookInput) throws InterruptedException {
    Optional<String> denial;
    try {
      denial = ask(hookInput.path("tool_use_id")).get();
    } catch (ExecutionException | CancellationException _) {
      denial = Optional.of("Reeve gave no verdict.");
    }
    ObjectNode verdict = Json.MAPPER.createObjectNode();
    denial.ifPresent(
        reason ->
            verdict
                .putObject("hookSpecificOutput")
                .put("hookEventName", "PreToolUse")
                .put("permissionDecision", "deny")
                .put("permissionDecisionReason", reason));
    return verdict;
  }

  @Override
  public void close() {
    closed = true;
    CallReports calls = reports;
    if (calls != null) {
      calls.close();
    }
  }

  private void answerRequest(JsonNode request) {
    switch (request.path("method").asString("")) {
      case "item/commandExecution/requestApproval", "item/fileChange/requestApproval" -> {
        var _ =
            ask(request.at("/params/itemId"))
                .handle((denial, failure) -> failure == null && denial.isEmpty())
                .thenAccept(
                    allowed ->
                        rpc.answer(request, Map.of("decision", allowed ? "accept" : "decline")));
      }
      default -> rpc.refuse(request);
    }
  }

  private CompletableFuture<Optional<String>> ask(JsonNode call) {
    return link.ask(call.asString("")).thenApply(this::sealingRollout);
  }

  private Optional<String> sealingRollout(Optional<String> denial) {
    try {
      requireNonNull(reports).rollout().seal();
      return denial;
    } catch (IOException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private boolean inTurn() {
    synchronized (turns) {
      return !turn.isEmpty() && (ending == null || !ending.path("id").asString("").equals(turn));
    }
  }

  private void turnEnded(JsonNode ended) {
    synchronized (turns) {
      ending = ended;
      reportEnding();
    }
  }

  /** A turn that ends while words are on their way may be followed by one that takes them. */
  private void reportEnding() {
    if (saying || ending == null || inTurn()) {
      return;
    }
    if (ending.path("status").asString("").equals("completed")) {
      link.ended();
    } else {
      link.failed(ending.at("/error/message").asString("Codex gave up its turn."));
    }
  }

  /** Codex never asks again about a call that it was killed at, and would call it aborted. */
  private void injectResults(Resumption resumption, Rollout rollout)
      throws IOException, InterruptedException {
    List<Map<String, ?>> items = new ArrayList<>();
    for (Resumption.Result result : resumption.results()) {
      rollout.typeOfUnanswered(result.call()).ifPresent(type -> items.add(output(type, result)));
    }
    if (!items.isEmpty()) {
      inject(items);
    }
  }

  private static Map<String, ?> output(String callType, Resumption.Result result) {
    return callType.equals("tool_search_call")
        ? Map.of(
            "type", "tool_search_output",
            "call_id", result.call(),
            "status", "completed",
            "execution", "client",
            "tools", List.of())
        : Map.of(
            "type", callType + "_output",
            "call_id", result.call(),
            "output", result.result().output());
  }

  private void inject(List<Map<String, ?>> items) throws IOException, InterruptedException {
    var _ = rpc.call("thread/inject_items", Map.of("threadId", thread, "items", items));
  }
}
