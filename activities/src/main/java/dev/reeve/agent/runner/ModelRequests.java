package dev.reeve.agent.runner;

import dev.reeve.agent.harness.Harness.Outcome;
import dev.reeve.agent.harness.ModelSteps;
import dev.reeve.agent.harness.ToolSteps;
import dev.reeve.agent.harness.Turn;
import dev.reeve.base.json.Json;
import dev.reeve.base.schema.JsonSchema;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Event.ModelAnswered.Purpose;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.RunnerLog;
import dev.reeve.record.journal.ToolCall;
import dev.reeve.resource.model.Model;
import dev.reeve.resource.model.ModelFailure;
import dev.reeve.resource.model.ModelRequest;
import dev.reeve.resource.model.ToolSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Serves {@code model.start}: on the session's conversation, or on messages of the runner's. */
final class ModelRequests {
  private static final JsonSchema START =
      Schemas.fields(
          "[]",
          """
          "system": {"type": "string"},
          "prompt": {"type": "string", "pattern": "\\\\S"},
          "tools": {"type": "array", "maxItems": 512, "items": {"anyOf": [{"type": "string"}, %s]}},
          "messages": {"type": "array", "minItems": 1, "items": %s}\
          """
              .formatted(
                  Schemas.object(
                      "[\"name\", \"description\", \"schema\"]",
                      """
                      "name": {"type": "string", "pattern": "^[A-Za-z0-9_-]{1,64}$"},
                      "description": {"type": "string"}, "schema": {"type": "object"}\
                      """),
                  Schemas.object(
                      "[\"role\", \"text\"]",
                      """
                      "role": {"enum": ["user", "assistant", "tool"]}, "text": {"type": "string"},
                      "error": {"type": "boolean"}, "toolCalls": {"type": "array", "items": %s}\
                      """
                          .formatted(
                              Schemas.object(
                                  "[\"name\", \"arguments\"]",
                                  """
                                  "name": {"type": "string"}, "arguments": {"type": "string"}\
                                  """)))));

  private final Turn turn;
  private final Model model;
  private final ModelSteps steps;
  private final ToolSteps tools;

  ModelRequests(Turn turn, Model model, ModelSteps steps, ToolSteps tools) {
    this.turn = turn;
    this.model = model;
    this.steps = steps;
    this.tools = tools;
  }

  Served start(Exchange exchange) throws Rejection, InterruptedException {
    exchange.require(START);
    boolean apart = exchange.fields().has("messages");
    Purpose purpose = apart ? Purpose.RUNNER : Purpose.AGENT;
    try {
      if (answer(exchange, purpose).isEmpty()) {
        if (apart) {
          askApart(exchange);
        } else {
          askInConversation(exchange);
        }
      }
    } catch (ModelFailure failure) {
      if (apart && failure.kind() == ModelFailure.Kind.CONTEXT_OVERFLOW) {
        throw new Rejection("context_overflow", failure.getMessage());
      }
      return new Served.Leave(Outcome.of(failure));
    }
    RunnerLog.At<Event.ModelAnswered> answer = answer(exchange, purpose).orElseThrow();
    return new Served.Reply(reply(answer), answer.sequence());
  }

  private void askInConversation(Exchange exchange)
      throws Rejection, ModelFailure, InterruptedException {
    Optional<String> prompt = exchange.text("prompt");
    exchange.requireNoOpenCalls();
    if (prompt.isEmpty() && exchange.transcript().isAnswered()) {
      throw new Rejection("already_answered", "The model has had the last word. Give a prompt.");
    }
    JsonNode named = exchange.fields().path("tools");
    List<ToolSpec> offered = named.isMissingNode() ? tools.offered() : chosen(named);
    var _ = exchange.begin(null, prompt.orElse(null));
    steps.answer(exchange.fields().path("system").asString(steps.usualSystem()), offered);
  }

  private void askApart(Exchange exchange) throws Rejection, ModelFailure, InterruptedException {
    ObjectNode fields = exchange.fields();
    if (fields.has("prompt")) {
      throw Rejection.invalid("Give a prompt or messages, not both.");
    }
    var request =
        new ModelRequest(
            fields.path("system").asString(steps.usualSystem()),
            messages(fields.path("messages")),
            chosen(fields.path("tools")));
    var _ = exchange.begin(null, null);
    turn.modelCalls().answerApart(model, request);
  }

  private List<ToolSpec> chosen(JsonNode named) throws Rejection, InterruptedException {
    Map<String, ToolSpec> offered = new LinkedHashMap<>();
    tools.offered().forEach(tool -> offered.put(tool.name(), tool));
    Map<String, ToolSpec> chosen = new LinkedHashMap<>();
    for (JsonNode tool : named) {
      ToolSpec spec = tool.isString() ? offered.get(tool.stringValue()) : own(tool);
      if (spec == null) {
        throw new Rejection("unknown_tool", tool + " is not among " + offered.keySet() + ".");
      }
      chosen.put(spec.name(), spec);
    }
    return List.copyOf(chosen.values());
  }

  private static ToolSpec own(JsonNode tool) throws Rejection {
    String name = tool.path("name").asString();
    if (ToolRequests.isReserved(name)) {
      throw Rejection.invalid("The name " + name + " belongs to a tool of Reeve's.");
    }
    return new ToolSpec(name, tool.path("description").asString(), tool.path("schema"));
  }

  /** Each result answers the next call of the answer before it, as providers require. */
  private static List<Message> messages(JsonNode given) throws Rejection {
    List<Message> messages = new ArrayList<>();
    List<ToolCall> open = new ArrayList<>();
    for (JsonNode message : given) {
      String role = message.path("role").asString();
      String text = message.path("text").asString();
      if (role.equals("tool") == open.isEmpty()) {
        throw unpaired();
      }
      if (role.equals("tool")) {
        boolean error = message.path("error").asBoolean(false);
        messages.add(new Message.ToolOutput(open.removeFirst(), text, error));
      } else if (role.equals("user")) {
        messages.add(new Message.User(text));
      } else {
        for (JsonNode call : message.path("toolCalls")) {
          String id = "call_" + messages.size() + "_" + open.size();
          open.add(
              new ToolCall(id, call.path("name").asString(), call.path("arguments").asString()));
        }
        messages.add(new Message.Assistant(text, List.copyOf(open), null));
      }
    }
    if (!open.isEmpty()) {
      throw unpaired();
    }
    return messages;
  }

  private static Rejection unpaired() {
    return Rejection.invalid("An assistant message is followed by one tool message for each call.");
  }

  private static Optional<RunnerLog.At<Event.ModelAnswered>> answer(
      Exchange exchange, Purpose purpose) {
    return exchange.log().sincePending(Event.ModelAnswered.class).stream()
        .filter(answer -> answer.event().purpose() == purpose)
        .findFirst();
  }

  private static ObjectNode reply(RunnerLog.At<Event.ModelAnswered> stored) {
    Event.ModelAnswered answer = stored.event();
    ObjectNode reply = Envelopes.of("model.started").put("text", answer.text());
    ArrayNode calls = reply.putArray("toolCalls");
    for (ToolCall call : answer.toolCalls()) {
      ObjectNode shown = Json.MAPPER.createObjectNode();
      if (answer.purpose() == Purpose.AGENT) {
        shown.put("callId", stored.sequence() + "." + calls.size());
      }
      calls.add(shown.put("name", call.name()).put("arguments", call.arguments()));
    }
    return reply
        .put("truncated", answer.truncated())
        .put("runtime", answer.runtime())
        .putPOJO("usage", answer.usage());
  }
}
