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
  private record Opened(CodexTurns turns, CallReports reports) {}

  private final Setup setup;
  private final Link link;

  private final Rpc rpc;
  private volatile @Nullable Opened opened;
  private volatile boolean closed;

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
    var turns = new CodexTurns(rpc, link, conversation.id());
    var reports = new CallReports(link, conversation.rollout(), turns::isRunning);
    opened = new Opened(turns, reports);
    reports.start();
    if (closed) {
      reports.close();
    }
    if (resumption != null) {
      injectResults(resumption);
    }
    return conversation.id();
  }

  @Override
  public void say(String text) throws IOException, InterruptedException {
    turns().say(text);
    reports().stir();
  }

  @Override
  public void awaitStored(List<String> calls) throws IOException, InterruptedException {
    Optional<String> ended = turns().lastEnded();
    reports().await(rollout -> rollout.holds(calls) && ended.map(rollout::holdsEndOf).orElse(true));
  }

  @Override
  public void hear(JsonNode line) {
    JsonNode params = line.path("params");
    if (!line.has("method")) {
      rpc.settle(line);
    } else if (line.has("id")) {
      answerRequest(line);
    } else if (opened != null) {
      switch (line.path("method").asString("")) {
        case "item/started" -> reports().started(params.path("item"));
        case "item/completed" -> reports().completed(params.path("item"));
        case "turn/completed" -> turns().ended(params.path("turn"));
        default -> {}
      }
      reports().stir();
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
    denial.ifPresent(reason ->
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
    if (opened != null) {
      reports().close();
    }
  }

  private void answerRequest(JsonNode request) {
    switch (request.path("method").asString("")) {
      case "item/commandExecution/requestApproval", "item/fileChange/requestApproval" -> {
        var _ =
            ask(request.at("/params/itemId"))
                .handle((denial, failure) -> failure == null && denial.isEmpty())
                .thenAccept(allowed ->
                    rpc.answer(request, Map.of("decision", allowed ? "accept" : "decline")));
      }
      default -> rpc.refuse(request);
    }
  }

  private CompletableFuture<Optional<String>> ask(JsonNode call) {
    turns().progressed();
    return link.ask(call.asString("")).thenApply(this::sealingRollout);
  }

  private Optional<String> sealingRollout(Optional<String> denial) {
    try {
      reports().rollout().seal();
      return denial;
    } catch (IOException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  /** Codex never asks again about a call that it was killed at, and would call it aborted. */
  private void injectResults(Resumption resumption) throws IOException, InterruptedException {
    List<Map<String, ?>> items = new ArrayList<>();
    for (Resumption.Result result : resumption.results()) {
      reports()
          .rollout()
          .typeOfUnanswered(result.call())
          .ifPresent(type -> items.add(output(type, result)));
    }
    if (!items.isEmpty()) {
      turns().inject(items);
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

  private CodexTurns turns() {
    return requireNonNull(opened).turns();
  }

  private CallReports reports() {
    return requireNonNull(opened).reports();
  }
}
