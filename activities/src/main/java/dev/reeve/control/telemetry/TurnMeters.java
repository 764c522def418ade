package dev.reeve.control.telemetry;

import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.db.Words;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Usage;
import dev.reeve.record.journal.Witness;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Counts and times what one writer does. */
final class TurnMeters implements Witness {
  private record Running(String tool, Timer.Sample since) {}

  private final MeterRegistry registry;
  private final Map<String, Running> tools = new ConcurrentHashMap<>();
  private volatile String role = "";

  TurnMeters(MeterRegistry registry) {
    this.registry = registry;
  }

  @Override
  public void saw(Event event) {
    switch (event) {
      case Event.TurnStarted start -> role = start.role();
      case Event.ActionStarted action -> {
        count("reeve.verdicts", action.verdict());
        tools.put(action.call(), new Running(action.tool(), Timer.start(registry)));
      }
      case Event.ActionDenied action -> count("reeve.verdicts", action.verdict());
      case Event.ApprovalRequested request -> count("reeve.verdicts", request.verdict());
      case Event.ConnectionJudged connection -> count("reeve.connections", connection.verdict());
      case Event.ActionFinished action -> finish(action);
      case Event.RuntimeSwitched change ->
          registry.counter("reeve.failovers", "from", change.from(), "to", change.to()).increment();
      case Event.TurnEnded end ->
          registry
              .timer("reeve.turn.duration", "role", role, "status", Words.of(end.status()))
              .record(Duration.ofMillis(end.usage().workMillis()));
      default -> {}
    }
  }

  @Override
  public ModelCall calling(Event.ModelAnswered.Purpose purpose, RuntimeChain.Link runtime) {
    Tags model = Tags.of("runtime", runtime.toString(), "purpose", Words.of(purpose));
    Timer.Sample since = Timer.start(registry);
    return new ModelCall() {
      @Override
      public void answered(Event.ModelAnswered answer) {
        end("ok");
        Usage usage = answer.usage();
        Map.of(
                "input", usage.inputTokens(),
                "output", usage.outputTokens(),
                "cache_read", usage.cacheReadTokens(),
                "cache_write", usage.cacheWriteTokens())
            .forEach((kind, tokens) ->
                registry
                    .counter("reeve.model.tokens", model.and("kind", kind))
                    .increment(tokens.doubleValue()));
        registry.counter("reeve.model.cost.usd", model).increment(usage.microUsd() / 1e6);
      }

      @Override
      public void failed(String kind) {
        end(kind);
      }

      private void end(String outcome) {
        since.stop(registry.timer("reeve.model.duration", model.and("outcome", outcome)));
      }
    };
  }

  private void finish(Event.ActionFinished action) {
    Running running = tools.remove(action.call());
    if (running != null) {
      Tags tags = Tags.of("tool", running.tool(), "status", Words.of(action.status()));
      running.since().stop(registry.timer("reeve.tool.duration", tags));
    }
  }

  private void count(String name, Verdict verdict) {
    registry
        .counter(name, "effect", Words.of(verdict.effect()), "source", Words.of(verdict.source()))
        .increment();
  }
}
