package dev.reeve.agent.runner;

import static java.util.Map.entry;

import dev.reeve.agent.harness.Harness.Outcome;
import dev.reeve.agent.harness.ToolSteps;
import dev.reeve.agent.harness.Turn;
import dev.reeve.agent.tool.ToolCalls;
import dev.reeve.base.db.Words;
import dev.reeve.base.json.Json;
import dev.reeve.base.schema.JsonSchema;
import dev.reeve.base.text.Excerpt;
import dev.reeve.govern.gate.Ruling;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.RunnerLog;
import dev.reeve.record.journal.ToolCall;
import dev.reeve.record.journal.Transcript;
import dev.reeve.resource.brain.Role;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The requests that are calls of a tool, and so pass the gate as any harness's calls do. */
final class ToolRequests {
  /** A kind of request whose fields are a tool's arguments, with these added. */
  record Alias(String reply, String tool, Map<String, String> fixed) {
    Alias(String reply, String tool) {
      this(reply, tool, Map.of());
    }
  }

  static final Map<String, Alias> ALIASES =
      Map.ofEntries(
          entry("process.start", new Alias("process.started", "shell")),
          entry("process.observe", onProcess("process.observed", "read")),
          entry("process.input", onProcess("process.input-accepted", "write")),
          entry("process.cancel", onProcess("process.cancelled", "cancel")),
          entry("file.read", new Alias("file.read", "read_file")),
          entry("file.write", new Alias("file.written", "write_file")),
          entry("artifact.read", new Alias("artifact.read", "read_artifact")),
          entry("skill.read", new Alias("skill.read", "read_skill")),
          entry("knowledge.catalog", new Alias("knowledge.catalogued", "read_knowledge")),
          entry("knowledge.read", new Alias("knowledge.read", "read_knowledge")),
          entry("knowledge.write", new Alias("knowledge.written", "write_knowledge")),
          entry("child.spawn", new Alias("child.spawned", "spawn_child")),
          entry("child.observe", new Alias("child.observed", Role.OBSERVE_TOOL)),
          entry("harness.evolve", acting("harness.evolution-started", "improve", "start")),
          entry("evolution.observe", acting("evolution.observed", "improve", "observe")),
          entry("evolution.cancel", acting("evolution.cancelled", "improve", "cancel")),
          entry("marketplace.search", acting("marketplace.found", "marketplace", "search")),
          entry("marketplace.install", acting("marketplace.installed", "marketplace", "install")),
          entry("marketplace.publish", acting("marketplace.published", "marketplace", "publish")));

  private static final int LONGEST_REFUSAL = 4_000;
  private static final JsonSchema OF_THE_MODEL =
      Schemas.fields("[\"callId\"]", "\"callId\": {\"type\": \"string\"}");
  private static final JsonSchema BY_NAME =
      Schemas.fields(
          "[\"name\"]",
          """
          "name": {"type": "string", "pattern": "^[A-Za-z0-9_.-]{1,256}$"},
          "arguments": {"type": "object"}\
          """);
  private static final JsonSchema RESULT =
      Schemas.fields(
          "[\"callId\", \"output\"]",
          """
          "callId": {"type": "string"}, "output": {"type": "string"}, "error": {"type": "boolean"}\
          """);

  private final Turn turn;
  private final ToolSteps tools;
  private final ToolCalls toolCalls;

  ToolRequests(Turn turn, ToolSteps tools, ToolCalls toolCalls) {
    this.turn = turn;
    this.tools = tools;
    this.toolCalls = toolCalls;
  }

  private static Alias onProcess(String reply, String action) {
    return acting(reply, Role.PROCESS_TOOL, action);
  }

  private static Alias acting(String reply, String tool, String action) {
    return new Alias(reply, tool, Map.of("action", action));
  }

  /** Whether the name is, or may come to be, that of a tool which only Reeve can run. */
  static boolean isReserved(String name) {
    return name.startsWith("mcp__")
        || name.equals(Role.OBSERVE_TOOL)
        || Role.BUILT_IN_TOOLS.contains(name)
        || ALIASES.values().stream().anyMatch(alias -> alias.tool().equals(name));
  }

  Served alias(Exchange exchange, Alias alias) throws InterruptedException {
    ObjectNode arguments = exchange.fields().deepCopy();
    alias.fixed().forEach(arguments::put);
    return run(exchange, beginOwn(exchange, alias.tool(), arguments), alias.reply());
  }

  Served call(Exchange exchange) throws Rejection, InterruptedException {
    ObjectNode fields = exchange.fields();
    exchange.require(fields.has("callId") ? OF_THE_MODEL : BY_NAME);
    String call =
        fields.has("callId")
            ? beginOfModel(exchange)
            : beginOwn(
                exchange,
                fields.path("name").asString(),
                fields.deepCopy().withObjectProperty("arguments"));
    return run(exchange, call, "tool.called");
  }

  Served result(Exchange exchange) throws Rejection, InterruptedException {
    exchange.require(RESULT);
    String output = exchange.text("output").orElseThrow();
    boolean error = exchange.fields().path("error").asBoolean(false);
    Optional<Transcript.OpenCall> open = open(exchange.fields().path("callId").asString());
    boolean reserved = open.isPresent() && isReserved(open.get().call().name());
    // The record must not say that a tool of Reeve's did what it never did.
    if (reserved && !error) {
      throw Rejection.invalid("A call of Reeve's tools can only be run, or refused with an error.");
    }
    String call = beginOfModel(exchange);
    if (reserved) {
      toolCalls.reject(turn.caller(), call, Excerpt.of(output, LONGEST_REFUSAL, "shortened"));
    } else if (open.isPresent()) {
      ActionResult result = error ? ActionResult.error(output) : ActionResult.ok(output);
      toolCalls.record(turn.caller(), turn.tools(), call, result);
    }
    return new Served.Reply(Envelopes.of("tool.recorded"));
  }

  private static String beginOwn(Exchange exchange, String tool, ObjectNode arguments) {
    // Providers refuse a conversation in which an id stands twice.
    String id = "runner_" + exchange.journal().turn() + "_" + exchange.log().size();
    var call = new ToolCall(id, tool, Json.write(arguments));
    return exchange.begin(call, null) + ".0";
  }

  private String beginOfModel(Exchange exchange) throws Rejection {
    String call = exchange.fields().path("callId").asString();
    if (!exchange.isBegun() && open(call).isEmpty()) {
      throw new Rejection("unknown_call", "No call with that callId waits for its result.");
    }
    var _ = exchange.begin(null, null);
    return call;
  }

  private Optional<Transcript.OpenCall> open(String call) {
    return turn.journal().history().transcript().openCalls().stream()
        .filter(open -> open.id().equals(call))
        .findFirst();
  }

  private Served run(Exchange exchange, String call, String replyKind) throws InterruptedException {
    Optional<Transcript.OpenCall> open = open(call);
    if (open.isPresent()) {
      Optional<Ruling.Parked> parked = tools.run(open.get());
      if (parked.isPresent()) {
        return new Served.Leave(new Outcome.Parked(parked.get()));
      }
    }
    ObjectNode reply = Envelopes.of(replyKind);
    for (RunnerLog.At<Event> since : exchange.log().sincePending(Event.class)) {
      switch (since.event()) {
        case Event.ActionDenied denied when denied.call().equals(call) ->
            reply
                .put("status", "denied")
                .put("output", ActionResult.denied(denied.verdict()).output());
        case Event.ActionFinished finished when finished.call().equals(call) -> {
          reply.put("status", Words.of(finished.status())).put("output", finished.output());
          if (finished.artifactId() != null) {
            reply.put("artifactId", finished.artifactId());
          }
        }
        default -> {}
      }
    }
    return new Served.Reply(reply);
  }
}
