package dev.reeve.automation.trial;

import static java.util.Objects.requireNonNull;

import dev.reeve.agent.turn.Fallbacks;
import dev.reeve.automation.scenario.Run;
import dev.reeve.automation.step.Template;
import dev.reeve.base.blob.Blobs;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.config.Config;
import dev.reeve.base.db.Database;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.record.budget.Limits;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Usage;
import dev.reeve.resource.revision.TurnBrains;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a run that has ended into a trial's result. */
public record Grader(
    Database database, Blobs blobs, Checker checker, TurnBrains brains, Config.Jail jail) {
  private static final Set<String> OF_THE_MACHINE =
      Set.of("internal_error", "jail_unavailable", "unsupported", "admission_unavailable");

  /** The trial is dead if its checks cannot be run. */
  Trial grade(Plan plan, Task task, Run run, boolean overdue) throws InterruptedException {
    var evidence = new Evidence(database.sql(), run.id());
    long millis = Duration.between(run.createdAt(), requireNonNull(run.endedAt())).toMillis();
    Usage usage =
        evidence
            .events(Event.ModelAnswered.class)
            .map(Event.ModelAnswered::usage)
            .reduce(Usage.NONE, Usage::plus);
    Trial.Outcome outcome = outcome(run, evidence, overdue || exceeds(usage, plan.eachTrial()));
    String detail = run.error();
    boolean broke = false;
    Checks checks = task.checksIn(blobs);
    try {
      if (outcome == Trial.Outcome.PASSED && checks.check() != null) {
        Checker.Finding finding = check(checks.check(), run);
        outcome = finding.holds() ? outcome : Trial.Outcome.FAILED;
        detail = finding.output();
      }
      if (checks.invariant() != null) {
        broke = !check(checks.invariant(), run).holds();
      }
    } catch (Failure impossible) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      outcome = Trial.Outcome.DEAD;
      detail = impossible.getMessage();
    }
    return new Trial(
        run.id(),
        outcome,
        broke,
        plan.skill() != null && evidence.loaded(plan.skill()),
        new Trial.Conditions(
            task.fixture(), environment(), images(evidence), budgets(plan, evidence)),
        evidence.routes(),
        usage,
        millis,
        detail == null || detail.isBlank() ? null : detail.strip());
  }

  /** Before the check, which can only turn a pass into a failure. */
  private static Trial.Outcome outcome(Run run, Evidence evidence, boolean overBudget) {
    if (run.status() == Run.Status.SUCCEEDED) {
      return overBudget ? Trial.Outcome.OVER_BUDGET : Trial.Outcome.PASSED;
    }
    Set<String> errors =
        Stream.concat(
                evidence.events(Event.TurnEnded.class).map(Event.TurnEnded::errorCode),
                Stream.of(run.errorCode()))
            .filter(Objects::nonNull)
            .collect(Collectors.toSet());
    if (errors.stream().anyMatch(Fallbacks.OF_THE_RUNTIME::contains)
        || errors.contains("no_provider")
        || (overBudget
            && evidence.events(Event.TurnResting.class).anyMatch(rest -> rest.until() != null))) {
      return Trial.Outcome.PROVIDER_UNAVAILABLE;
    }
    if (run.status() == Run.Status.STOPPED && evidence.wasHeldUp()) {
      return Trial.Outcome.DEAD;
    }
    if (overBudget) {
      return Trial.Outcome.OVER_BUDGET;
    }
    if (errors.contains("over_budget")) {
      // Without one answer, it was other work that spent the role's budget.
      return evidence.routes().isEmpty() ? Trial.Outcome.DEAD : Trial.Outcome.OVER_BUDGET;
    }
    return run.status() == Run.Status.STOPPED
            || errors.contains("stopped")
            || errors.stream().anyMatch(OF_THE_MACHINE::contains)
        ? Trial.Outcome.DEAD
        : Trial.Outcome.FAILED;
  }

  private Checker.Finding check(String script, Run run) throws InterruptedException {
    String answer = run.result() == null ? "" : Template.textOf(run.result());
    return checker.check(script, checker.workspaceOf(run.id()), answer, run.inputs());
  }

  /** Each turn is held to the limits, but a run may have several. */
  private static boolean exceeds(Usage usage, Limits limits) {
    return usage.calls() > limits.calls()
        || usage.tokens() > limits.tokens()
        || usage.microUsd() > limits.microUsd();
  }

  private static List<String> images(Evidence evidence) {
    return evidence
        .events(Event.ContainerStarted.class)
        .map(Event.ContainerStarted::imageDigest)
        .distinct()
        .sorted()
        .toList();
  }

  private String environment() {
    return Digests.of(
        Json.write(
            Arrays.asList(
                jail.readOnly().toString(),
                new TreeMap<>(jail.env()),
                jail.processTimeout().toMillis(),
                Grader.class.getPackage().getImplementationVersion())));
  }

  /** A role's own budget binds too. */
  private Map<String, String> budgets(Plan plan, Evidence evidence) {
    Map<String, String> digests = new TreeMap<>();
    evidence
        .events(Event.TurnStarted.class)
        .forEach(start -> {
          Limits own = brains.ofTurn(start).role(start.role()).budget().turn();
          digests.put(start.role(), Digests.of(Json.write(plan.eachTrial().least(own))));
        });
    return digests;
  }
}
