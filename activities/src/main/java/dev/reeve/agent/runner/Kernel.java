package dev.reeve.agent.runner;

import dev.reeve.agent.harness.Harness.Outcome;
import dev.reeve.agent.harness.ModelSteps;
import dev.reeve.agent.harness.ToolSteps;
import dev.reeve.agent.harness.Turn;
import dev.reeve.agent.tool.ToolCalls;
import dev.reeve.base.db.Words;
import dev.reeve.base.json.Json;
import dev.reeve.base.schema.JsonSchema;
import dev.reeve.base.text.Excerpt;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.History;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.RunnerLog;
import dev.reeve.record.journal.Transcript;
import dev.reeve.resource.model.Model;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Serves the requests that have no reply in the journal yet, and journals theirs. */
final class Kernel {
  /** So that it fits a line however it is escaped. The model reads the whole. */
  private static final int LONGEST_WORDS = 160_000;

  private static final JsonSchema NO_FIELDS = Schemas.fields("[]", "");
  private static final JsonSchema COMPLETE =
      Schemas.fields("[]", "\"text\": {\"type\": \"string\"}");

  private final Turn turn;
  private final History history;
  private final RunnerLog log;
  private final ModelSteps steps;
  private final ToolSteps tools;
  private final ModelRequests modelRequests;
  private final ToolRequests toolRequests;

  Kernel(Turn turn, Model model, ToolSteps tools, ToolCalls toolCalls) {
    this.turn = turn;
    this.tools = tools;
    history = turn.journal().history();
    log = history.runnerLog();
    steps = new ModelSteps(turn, model);
    modelRequests = new ModelRequests(turn, model, steps, tools);
    toolRequests = new ToolRequests(turn, tools, toolCalls);
  }

  /** A brain without a commit has no revision, so the role's text stands in. */
  String revision() {
    Event.TurnStarted start = history.start().orElseThrow();
    return Objects.requireNonNullElse(start.revision(), start.roleDigest());
  }

  /** Empty once the reply is in the log. Otherwise the turn ends or waits. */
  Optional<Outcome> serve(Incoming.Request request, String digest) throws InterruptedException {
    turn.steering().checkpoint();
    turn.steering().takeMessages();
    var exchange = new Exchange(turn.journal(), request.kind(), request.fields(), digest);
    Served served;
    try {
      served = dispatch(exchange, request.revision());
    } catch (Rejection rejection) {
      served = new Served.Reply(rejection.reply());
    }
    return switch (served) {
      case Served.Leave leave -> Optional.of(leave.outcome());
      case Served.Reply reply -> {
        record(exchange, reply);
        yield Optional.empty();
      }
    };
  }

  private Served dispatch(Exchange exchange, String revision)
      throws Rejection, InterruptedException {
    if (!revision.equals(revision())) {
      throw new Rejection("stale_revision", "This turn runs revision " + revision() + ".");
    }
    if (log.heard() == 0 && !exchange.kind().equals(Bootstrap.KIND)) {
      throw new Rejection("bootstrap_required", "The first request is context.bootstrap.");
    }
    ToolRequests.Alias alias = ToolRequests.ALIASES.get(exchange.kind());
    if (alias != null) {
      return toolRequests.alias(exchange, alias);
    }
    return switch (exchange.kind()) {
      case Bootstrap.KIND -> bootstrap(exchange);
      case "model.start" -> modelRequests.start(exchange);
      case "tool.call" -> toolRequests.call(exchange);
      case "tool.result" -> toolRequests.result(exchange);
      case "harness.status" -> status(exchange);
      case "session.complete" -> complete(exchange);
      default -> throw new Rejection("unsupported", "Reeve serves no " + exchange.kind() + ".");
    };
  }

  private Served bootstrap(Exchange exchange) throws Rejection, InterruptedException {
    exchange.require(Bootstrap.FIELDS);
    boolean withHandoff = exchange.fields().path("handoff").asBoolean(false);
    return new Served.Reply(Bootstrap.of(turn, steps.usualSystem(), tools.offered(), withHandoff));
  }

  private Served status(Exchange exchange) throws Rejection {
    exchange.require(NO_FIELDS);
    return new Served.Reply(
        Envelopes.of("harness.status")
            .put("revision", revision())
            .put("runtime", turn.runtime().toString())
            .putPOJO("usage", history.usage()));
  }

  /** It stays pending, since the turn runs again if a message or a child's answer joins it. */
  private Served complete(Exchange exchange) throws Rejection {
    exchange.require(COMPLETE);
    exchange.requireNoOpenCalls();
    Optional<String> text = exchange.text("text");
    Transcript transcript = history.transcript();
    if (!transcript.wordsAfter(log.heard()).isEmpty()) {
      throw new Rejection("unanswered", "A message has arrived meanwhile. Deal with it first.");
    }
    if (text.isEmpty() && !transcript.isAnswered()) {
      throw new Rejection(
          "unanswered", "The last word is not the model's. Ask it, or give a text.");
    }
    var _ = exchange.begin(null, null);
    if (text.isEmpty()) {
      return new Served.Leave(Outcome.of(history));
    }
    if (text.get().isBlank()) {
      return new Served.Leave(new Outcome.Failed("empty_answer", "The runner's answer was empty."));
    }
    if (!(transcript.isAnswered()
        && transcript.messages().getLast() instanceof Message.Assistant last
        && last.text().endsWith(text.get()))) {
      turn.journal().append(new Event.RunnerAnswered(text.get()));
    }
    return new Served.Leave(new Outcome.Completed(text.get()));
  }

  private void record(Exchange exchange, Served.Reply served) {
    List<String> events = new ArrayList<>();
    for (var settled : log.sincePending(Event.ApprovalSettled.class)) {
      events.add(Json.write(resolved(settled.event())));
    }
    long heard = log.heard();
    if (heard == 0 && served.body().path("kind").asString().equals("context.bootstrapped")) {
      heard = history.firstSequenceOfTurn();
    }
    if (heard > 0) {
      for (Transcript.Entry words : history.transcript().wordsAfter(heard)) {
        if (words.sequence() <= served.toldUpTo()) {
          events.add(Json.write(received(((Message.User) words.message()).text())));
          heard = words.sequence();
        }
      }
    }
    String reply = Json.write(served.body());
    if (!Envelopes.fits(reply)) {
      reply = Json.write(new Rejection("reply_too_large", "The reply fits no line.").reply());
    }
    turn.journal()
        .append(new Event.RunnerReplied(exchange.kind(), exchange.digest(), events, reply, heard));
  }

  private static ObjectNode resolved(Event.ApprovalSettled card) {
    return Envelopes.of("policy.resolved")
        .put("approvalId", card.approvalId())
        .put("status", Words.of(card.status()))
        .put("reason", card.reason());
  }

  private ObjectNode received(String text) {
    boolean ofUser = history.requests().stream().anyMatch(text::startsWith);
    return Envelopes.of("message.received")
        .put("from", ofUser ? "user" : "reeve")
        .put("text", Excerpt.of(text, LONGEST_WORDS, "shortened"));
  }
}
