package dev.reeve.automation.trial;

import static java.util.Objects.requireNonNullElse;

import dev.reeve.automation.scenario.IsolatedRuns;
import dev.reeve.automation.scenario.Scenario;
import dev.reeve.base.blob.Blobs;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.revision.TurnBrains;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Settles a comparison's plan, and refuses what could not be tried. */
public record Planning(
    Benchmarks benchmarks, HeldOut heldOut, IsolatedRuns runs, TurnBrains brains, Blobs blobs) {

  private record Material(
      Comparison.Kind kind,
      String name,
      Manifest manifest,
      List<Task.Draft> tasks,
      Plan.@Nullable Skill skill) {}

  Plan plan(Request request) throws InterruptedException {
    if (request.incumbent() == null && !(request.subject() instanceof Subject.Benchmark)) {
      throw Failure.invalid("invalid_request", "Name the incumbent revision to compare with.");
    }
    if (request.project() != null) {
      var _ = heldOut.origins().projects().get(request.project());
    }
    String candidate = runs.revision(request.candidate(), request.project());
    String incumbent =
        request.incumbent() == null ? null : runs.revision(request.incumbent(), null);
    Subject subject =
        request.subject() instanceof Subject.Canary(Subject on) ? on : request.subject();
    Material material =
        material(subject, request.project(), requireNonNullElse(incumbent, candidate), candidate);
    Manifest manifest = material.manifest();
    var plan =
        new Plan(
            request.subject() instanceof Subject.Canary ? Comparison.Kind.CANARY : material.kind(),
            material.name(),
            request.project(),
            incumbent,
            candidate,
            request.runtime(),
            material.skill(),
            manifest.thresholds(material.tasks().size(), material.kind() != Comparison.Kind.AB),
            manifest.eachTrial(),
            manifest.allTrials(),
            manifest.parallel(),
            material.tasks().stream().map(task -> task.store(blobs)).toList());
    if (material.kind() != Comparison.Kind.AB) {
      Fixture any = material.tasks().getFirst().fixture();
      for (Side side : plan.sides()) {
        var _ = runs.draft(any.start(plan.revision(side), ""), TrialFence.isolation(plan));
      }
    }
    return plan;
  }

  /** The roles whose turns the plan's trials begin with, as each side has them. */
  Stream<Role> roles(Plan plan) {
    return plan.tasks().stream()
        .limit(1)
        .map(task -> task.fixtureIn(blobs))
        .flatMap(fixture ->
            plan.sides().stream()
                .map(plan::revision)
                .flatMap(revision -> roles(fixture, revision)));
  }

  private Stream<Role> roles(Fixture fixture, String revision) {
    Scenario scenario =
        fixture.source() == null
            ? runs.scenario(fixture.scenario(), revision)
            : Scenario.parse(fixture.scenario(), fixture.source());
    return scenario.steps().values().stream()
        .flatMap(step ->
            switch (step.work().kind()) {
              case PROMPT -> Stream.of(brains.at(revision).role(step.role()));
              case SCENARIO ->
                  roles(
                      new Fixture(
                          step.work().target(), null, fixture.inputs(), Map.of(), null, List.of()),
                      revision);
              default -> Stream.empty();
            });
  }

  private Material material(
      Subject subject, @Nullable String project, String incumbent, String candidate)
      throws InterruptedException {
    return switch (subject) {
      case Subject.Benchmark benchmark -> {
        Manifest manifest = benchmarks.benchmark(benchmark);
        yield new Material(
            Comparison.Kind.BENCHMARK,
            benchmark.name(),
            manifest,
            manifest.tasks(benchmark.role()),
            null);
      }
      case Subject.Fixtures(String skill, JsonNode answer, String role) -> {
        Manifest manifest = benchmarks.foundry();
        yield new Material(
            Comparison.Kind.FOUNDRY,
            skill,
            manifest,
            Foundry.tasks(answer, requireNonNullElse(role, manifest.role(null))),
            Foundry.skill(skill, brains.at(candidate).directory()));
      }
      case Subject.History history -> {
        Manifest manifest = benchmarks.scenario(history.scenario());
        boolean edited =
            !runs.scenario(history.scenario(), incumbent)
                .source()
                .equals(runs.scenario(history.scenario(), candidate).source());
        if (edited && manifest.checks().check() == null) {
          throw Failure.invalid(
              "check_needed",
              "The candidate edits %s, so its success cannot grade it. Put a check in brain/%s/scenarios/%1$s.yaml."
                  .formatted(history.scenario(), Brain.EVALUATION));
        }
        yield new Material(
            Comparison.Kind.AB,
            history.scenario(),
            manifest,
            heldOut.tasks(history, project, manifest.inputs(), manifest.checks()),
            null);
      }
      case Subject.Canary _ -> throw new IllegalArgumentException("A canary is not of a canary");
    };
  }
}
