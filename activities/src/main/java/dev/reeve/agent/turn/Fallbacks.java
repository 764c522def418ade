package dev.reeve.agent.turn;

import dev.reeve.agent.context.Handoff;
import dev.reeve.agent.harness.Harness;
import dev.reeve.agent.harness.Turn;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.History;
import dev.reeve.resource.breaker.Breakers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Runs a turn on the first of its runtimes that can serve. It stays on that one while it can, so
 * that a call which parked is resumed by the harness that made it.
 */
public final class Fallbacks implements Harness {
  /** The failures that are the runtime's, so that another may well succeed. */
  public static final Set<String> OF_THE_RUNTIME =
      Set.of(
          "provider_unavailable",
          "provider_rejected",
          "missing_key",
          "invalid_key",
          "login_expired",
          "harness_missing",
          "harness_failed");

  private static final Duration RETRY_UNAVAILABLE = Duration.ofMinutes(1);

  private final Harness harness;
  private final Breakers breakers;

  public Fallbacks(Harness harness, Breakers breakers) {
    this.harness = harness;
    this.breakers = breakers;
  }

  @Override
  public Outcome run(Turn turn) throws InterruptedException {
    History history = turn.journal().history();
    List<RuntimeChain.Link> chain =
        RuntimeChain.parse(history.start().orElseThrow().runtime()).links();
    List<Outcome> setbacks = new ArrayList<>();
    for (var runtime :
        Stream.concat(Stream.of(history.runtime()), chain.stream()).distinct().toList()) {
      Outcome outcome = attempt(turn.on(runtime), setbacks);
      if (setback(outcome).isEmpty()) {
        return outcome;
      }
      setbacks.add(outcome);
    }
    return afterAll(setbacks);
  }

  private Outcome attempt(Turn turn, List<Outcome> setbacks) throws InterruptedException {
    History history = turn.journal().history();
    boolean current = turn.runtime().equals(history.runtime());
    // A call that is open needs no model, and its answer may have waited for days.
    if (!current || history.transcript().openCalls().isEmpty()) {
      var opening = breakers.of(turn.runtime()).opening();
      if (opening.isPresent() && !history.transcript().isAnswered()) {
        return new Outcome.Limited(opening.get().reason(), opening.get().until());
      }
    }
    if (!current) {
      handOver(turn, setback(setbacks.getLast()).orElseThrow());
    }
    try {
      return harness.run(turn);
    } catch (Failure failure) {
      if (!OF_THE_RUNTIME.contains(failure.code())) {
        throw failure;
      }
      return new Outcome.Failed(failure.code(), failure.getMessage());
    }
  }

  /**
   * A vendor's harness writes its own handoff, whenever its state does not cover the journal. A
   * runner that only changes its model needs none.
   */
  private static void handOver(Turn turn, String reason) {
    History history = turn.journal().history();
    String from = history.runtime().harness();
    String to = turn.runtime().harness();
    turn.journal()
        .append(
            new Event.RuntimeSwitched(
                history.runtime().toString(), turn.runtime().toString(), reason));
    if (to.equals("native") || (to.equals("runner") && !from.equals(to))) {
      Handoff.ofSteps(history).map(Event.AgentTold::new).ifPresent(turn.journal()::append);
    }
  }

  private static Optional<String> setback(Outcome outcome) {
    return switch (outcome) {
      case Outcome.Limited limited -> Optional.of(limited.reason());
      case Outcome.Failed failed when OF_THE_RUNTIME.contains(failed.code()) ->
          Optional.of(failed.error());
      default -> Optional.empty();
    };
  }

  /** A turn waits only if some runtime has promised to return. An outage may end before that. */
  private static Outcome afterAll(List<Outcome> setbacks) {
    Optional<Outcome.Limited> earliest =
        setbacks.stream()
            .filter(Outcome.Limited.class::isInstance)
            .map(Outcome.Limited.class::cast)
            .min(Comparator.comparing(Outcome.Limited::resetsAt));
    if (earliest.isEmpty()) {
      return new Outcome.Failed(
          ((Outcome.Failed) setbacks.getFirst()).code(),
          String.join(" ", setbacks.stream().flatMap(one -> setback(one).stream()).toList()));
    }
    Instant soon = Instant.now().plus(RETRY_UNAVAILABLE);
    boolean outage =
        setbacks.stream()
            .anyMatch(one ->
                one instanceof Outcome.Failed failed
                    && failed.code().equals("provider_unavailable"));
    return outage && soon.isBefore(earliest.get().resetsAt())
        ? new Outcome.Limited(earliest.get().reason(), soon)
        : earliest.get();
  }
}
