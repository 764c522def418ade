package dev.reeve.control.telemetry;

import com.google.common.base.Ascii;
import dev.reeve.base.config.Config;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.db.Words;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Served;
import dev.reeve.record.journal.Usage;
import dev.reeve.record.journal.Witness;
import dev.reeve.record.session.SessionId;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One stretch of a turn, as spans of the GenAI conventions. They hold names, ids and counts, and no
 * message, argument, output or reason.
 */
final class TurnSpans implements Witness {
  private static final int LONGEST_TOOL = 128;

  private final Tracer tracer;
  private final Map<String, Config.Provider> providers;
  private final String conversation;
  private final Span agent;
  private final Map<String, Span> tools = new ConcurrentHashMap<>();

  TurnSpans(Tracer tracer, Map<String, Config.Provider> providers, String owner, int turn) {
    this.tracer = tracer;
    this.providers = providers;
    Optional<SessionId> session = SessionId.ofOwner(owner);
    conversation = session.map(SessionId::value).orElse(owner);
    // A plan has no turns, so each of its model calls is a trace of its own.
    agent =
        session.isEmpty()
            ? Span.getInvalid()
            : span("invoke_agent", "").setNoParent().setAttribute("reeve.turn", turn).startSpan();
  }

  @Override
  public void saw(Event event) {
    switch (event) {
      case Event.TurnStarted start ->
          agent
              .updateName("invoke_agent " + start.role())
              .setAttribute("gen_ai.agent.name", start.role())
              .setAttribute("reeve.runtime", start.runtime());
      case Event.ActionStarted action ->
          tools.put(action.call(), tool(action.tool(), action.call(), action.verdict()));
      case Event.ActionDenied action ->
          fail(tool(action.tool(), action.call(), action.verdict()), "denied").end();
      case Event.ActionFinished action -> finish(action);
      case Event.ApprovalRequested request ->
          agent.addEvent("reeve.approval.requested", card(request.approvalId()));
      case Event.ApprovalSettled answer ->
          agent.addEvent("reeve.approval." + Words.of(answer.status()), card(answer.approvalId()));
      case Event.TurnEnded end -> {
        agent.setAttribute("reeve.turn.status", Words.of(end.status()));
        if (end.status() == Event.TurnEnded.Status.FAILED) {
          fail(agent, Objects.requireNonNullElse(end.errorCode(), "_OTHER"));
        }
        left();
      }
      default -> {}
    }
  }

  @Override
  public ModelCall calling(Event.ModelAnswered.Purpose purpose, RuntimeChain.Link runtime) {
    SpanBuilder call =
        child("chat", runtime.model())
            .setSpanKind(SpanKind.CLIENT)
            .setAttribute("gen_ai.provider.name", runtime.provider())
            .setAttribute("gen_ai.request.model", runtime.model())
            .setAttribute("reeve.harness", runtime.harness())
            .setAttribute("reeve.purpose", Words.of(purpose));
    Config.Provider provider = providers.get(runtime.provider());
    if (provider != null) {
      URI url = provider.baseUrl();
      int usual = "https".equalsIgnoreCase(url.getScheme()) ? 443 : 80;
      call.setAttribute("server.address", url.getHost())
          .setAttribute("server.port", url.getPort() < 0 ? usual : url.getPort());
    }
    Span span = call.startSpan();
    return new ModelCall() {
      @Override
      public void answered(Event.ModelAnswered answer) {
        describe(span, answer);
        span.end();
      }

      @Override
      public void failed(String kind) {
        fail(span, kind).end();
      }
    };
  }

  @Override
  public void left() {
    tools.values().forEach(Span::end);
    tools.clear();
    agent.end();
  }

  private static void describe(Span span, Event.ModelAnswered answer) {
    Usage usage = answer.usage();
    String finish =
        answer.truncated() ? "length" : answer.toolCalls().isEmpty() ? "stop" : "tool_call";
    // The conventions count cached tokens as input too.
    span.setAttribute("gen_ai.usage.input_tokens", usage.tokens() - usage.outputTokens())
        .setAttribute("gen_ai.usage.output_tokens", usage.outputTokens())
        .setAttribute("gen_ai.usage.cache_read.input_tokens", usage.cacheReadTokens())
        .setAttribute("gen_ai.usage.cache_write.input_tokens", usage.cacheWriteTokens())
        .setAttribute(
            AttributeKey.stringArrayKey("gen_ai.response.finish_reasons"), List.of(finish));
    Optional.ofNullable(answer.served())
        .map(Served::model)
        .ifPresent(model -> span.setAttribute("gen_ai.response.model", model));
  }

  private Span tool(String name, String call, Verdict verdict) {
    return child("execute_tool", Ascii.truncate(name, LONGEST_TOOL, ""))
        .setAttribute("gen_ai.tool.name", name)
        .setAttribute("gen_ai.tool.call.id", call)
        .setAttribute("gen_ai.tool.type", "function")
        .setAttribute("reeve.verdict.source", Words.of(verdict.source()))
        .startSpan();
  }

  private void finish(Event.ActionFinished action) {
    Span span = tools.remove(action.call());
    if (span != null) {
      if (action.status() != ActionResult.Status.OK) {
        fail(span, Words.of(action.status()));
      }
      span.end();
    }
  }

  private SpanBuilder child(String operation, String subject) {
    return span(operation, subject).setParent(Context.root().with(agent));
  }

  private SpanBuilder span(String operation, String subject) {
    return tracer
        .spanBuilder((operation + " " + subject).strip())
        .setAttribute("gen_ai.operation.name", operation)
        .setAttribute("gen_ai.conversation.id", conversation);
  }

  private static Span fail(Span span, String kind) {
    return span.setStatus(StatusCode.ERROR).setAttribute("error.type", kind);
  }

  private static Attributes card(String id) {
    return Attributes.of(AttributeKey.stringKey("reeve.approval.id"), id);
  }
}
