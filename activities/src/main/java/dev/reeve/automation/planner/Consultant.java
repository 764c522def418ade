package dev.reeve.automation.planner;

import dev.reeve.agent.turn.RuntimeChoice;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.budget.Spender;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.Usage;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.model.ModelCalls;
import dev.reeve.resource.model.ModelFailure;
import dev.reeve.resource.model.Models;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The planner's way to models, and to their prices. */
public final class Consultant {
  /** No runtime can serve, and one has said when it will. */
  static final class Limited extends RuntimeException {
    private final Instant until;

    Limited(String reason, Instant until) {
      super(reason, null, false, false);
      this.until = until;
    }

    Instant until() {
      return until;
    }
  }

  private final Models models;
  private final RuntimeChoice runtimes;
  private final BiFunction<Spender, JournalWriter, ModelCalls> modelCalls;

  public Consultant(
      Models models,
      RuntimeChoice runtimes,
      BiFunction<Spender, JournalWriter, ModelCalls> modelCalls) {
    this.models = models;
    this.runtimes = runtimes;
    this.modelCalls = modelCalls;
  }

  /** The role pays: each round of a plan as one of its turns, and the plan as a session. */
  Interview.Model open(Role role, @Nullable String runtime, Usage earlier, JournalWriter journal) {
    var payer = new Spender.Payer(role.name(), role.budget());
    ModelCalls calls =
        modelCalls.apply(new Spender(journal.owner(), earlier, false, List.of(payer)), journal);
    return (instructions, question) -> {
      String answer = ask(calls, runtimes.of(role, runtime), instructions, question);
      journal.commit();
      return answer;
    };
  }

  /** Adds to each estimate what it costs on the first runtime of its task's role. */
  void price(JsonNode estimates, Blueprint plan, Brain brain) {
    for (JsonNode entry : estimates.path("tasks")) {
      Task task = plan.tasks().get(plan.ids().indexOf(entry.path("id").asString()));
      var estimate = (ObjectNode) entry.path("estimate");
      estimate.put("microUsd", priceOf(estimate, brain, String.valueOf(task.role())));
    }
  }

  private @Nullable Long priceOf(JsonNode estimate, Brain brain, String role) {
    long calls = estimate.path("calls").asLong();
    try {
      // Some models charge more for a long prompt, so the average call is priced.
      Long each =
          models
              .withoutKey(runtimes.of(brain.role(role), null).first())
              .microUsdOf(
                  Math.ceilDiv(estimate.path("inputTokens").asLong(), calls),
                  Math.ceilDiv(estimate.path("outputTokens").asLong(), calls));
      return each == null ? null : each * calls;
    } catch (Failure _) {
      return null;
    }
  }

  private String ask(ModelCalls calls, RuntimeChain chain, String instructions, String question)
      throws InterruptedException {
    List<String> failures = new ArrayList<>();
    List<Instant> resets = new ArrayList<>();
    for (RuntimeChain.Link runtime : chain.links()) {
      try {
        return calls.ask(
            Event.ModelAnswered.Purpose.PLANNER, models.open(runtime), instructions, question);
      } catch (ModelFailure failure) {
        failures.add(failure.getMessage());
        failure.resetsAt().filter(_ -> failure.usageLimit()).ifPresent(resets::add);
      } catch (Failure failure) {
        if (failure.code().startsWith("budget_")) {
          throw failure;
        }
        failures.add(failure.getMessage());
      }
    }
    String reason = String.join(" ", failures);
    if (resets.isEmpty()) {
      throw Failure.unavailable("no_runtime", reason);
    }
    throw new Limited(reason, Collections.min(resets));
  }
}
