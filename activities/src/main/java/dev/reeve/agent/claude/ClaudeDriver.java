package dev.reeve.agent.claude;

import dev.reeve.agent.vendor.Driver;
import dev.reeve.agent.vendor.Link;
import dev.reeve.agent.vendor.Resumption;
import dev.reeve.base.json.Json;
import dev.reeve.record.action.ActionResult;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Speaks stream-json with one process of Claude Code. */
final class ClaudeDriver implements Driver {
  /** A call waits in the hook while those before it run, which may take long. */
  private static final int HOOK_SECONDS = 7 * 24 * 60 * 60;

  private final Link link;
  private final String session;
  private final Map<String, CompletableFuture<JsonNode>> replies = new ConcurrentHashMap<>();
  private volatile String lastEntry = "";

  ClaudeDriver(Link link, String session) {
    this.link = link;
    this.session = session;
  }

  @Override
  public String open(@Nullable Resumption resumption) throws IOException, InterruptedException {
    var hook = Map.of("hookCallbackIds", List.of("gate"), "timeout", HOOK_SECONDS);
    var greeting = control("initialize", Map.of("hooks", Map.of("PreToolUse", List.of(hook))));
    var settings = control("get_settings", Map.of());
    if (!link.await(greeting).path("hooks_applied").asBoolean(false)) {
      throw Link.unconfirmed("claude", "it did not take the hook");
    }
    JsonNode asking = link.await(settings).at("/effective/permissions/ask");
    if (asking.valueStream().noneMatch(rule -> rule.asString("").equals("*"))) {
      throw Link.unconfirmed("claude", "it did not take the rule to ask about every tool");
    }
    return resumption == null ? session : resumption.session();
  }

  /** Without the mark, a word such as {@code @file} or {@code /context} would act unasked. */
  @Override
  public void say(String text) {
    if (!text.isEmpty()) {
      var message = Map.of("role", "user", "content", text);
      send(Map.of("type", "user", "message", message, "client_composed", true));
    }
  }

  @Override
  public void awaitStored(List<String> calls) throws IOException, InterruptedException {
    List<String> marks = calls.isEmpty() ? List.of(lastEntry) : calls;
    link.awaitFile(
        SessionFile::is,
        text -> {
          int whole = text.lastIndexOf('\n');
          return marks.stream().allMatch(mark -> text.lastIndexOf(Json.write(mark), whole) >= 0);
        });
  }

  @Override
  public void hear(JsonNode line) {
    switch (line.path("type").asString("")) {
      case "control_request" -> asked(line.path("request_id").asString(""), line.path("request"));
      case "control_response" -> replied(line.path("response"));
      case "assistant" -> lastEntry = line.path("uuid").asString("");
      case "user" -> line.at("/message/content").forEach(this::reported);
      case "result" -> {
        if (line.path("is_error").asBoolean(false)) {
          link.failed(line.path("result").asString(line.path("errors").toString()));
        } else {
          link.ended();
        }
      }
      default -> {}
    }
  }

  private void replied(JsonNode reply) {
    CompletableFuture<JsonNode> owed = replies.remove(reply.path("request_id").asString(""));
    if (owed != null) {
      owed.complete(reply.path("response"));
    }
  }

  private void asked(String id, JsonNode request) {
    switch (request.path("subtype").asString("")) {
      case "hook_callback" -> ask(id, request.at("/input/tool_use_id"), ClaudeDriver::hookAnswer);
      case "can_use_tool" ->
          ask(
              id,
              request.path("tool_use_id"),
              denial ->
                  denial.isPresent()
                      ? Map.of("behavior", "deny", "message", denial.get())
                      : Map.of("behavior", "allow", "updatedInput", request.path("input")));
      default -> respond(Map.of("subtype", "error", "request_id", id, "error", "Not supported."));
    }
  }

  private void ask(String id, JsonNode call, Function<Optional<String>, Map<String, ?>> answer) {
    var _ =
        link.ask(call.asString(""))
            .thenAccept(denial ->
                respond(
                    Map.of(
                        "subtype", "success", "request_id", id, "response", answer.apply(denial))));
  }

  private static Map<String, ?> hookAnswer(Optional<String> denial) {
    return Map.of(
        "hookSpecificOutput",
        Map.of(
            "hookEventName",
            "PreToolUse",
            "permissionDecision",
            denial.isPresent() ? "deny" : "allow",
            "permissionDecisionReason",
            denial.orElse("")));
  }

  private void reported(JsonNode block) {
    if (block.path("type").asString("").equals("tool_result")) {
      JsonNode content = block.path("content");
      String text =
          content.isString()
              ? content.stringValue()
              : content.valueStream().map(ClaudeDriver::words).collect(Collectors.joining("\n"));
      link.finished(
          block.path("tool_use_id").asString(""),
          block.path("is_error").asBoolean(false)
              ? ActionResult.error(text)
              : ActionResult.ok(text));
    }
  }

  private static String words(JsonNode part) {
    String kind = part.path("tool_name").asString(part.path("type").asString(""));
    return part.path("text").asString("[" + kind + "]");
  }

  private CompletableFuture<JsonNode> control(String subtype, Map<String, ?> fields) {
    var reply = new CompletableFuture<JsonNode>();
    replies.put(subtype, reply);
    var request = Json.MAPPER.createObjectNode().put("subtype", subtype);
    fields.forEach((name, value) -> request.set(name, Json.MAPPER.valueToTree(value)));
    send(Map.of("type", "control_request", "request_id", subtype, "request", request));
    return reply;
  }

  private void respond(Map<String, ?> response) {
    send(Map.of("type", "control_response", "response", response));
  }

  private void send(Map<String, ?> line) {
    link.send(Json.MAPPER.valueToTree(line));
  }
}
