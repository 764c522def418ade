package dev.reeve.automation.improve;

import dev.reeve.automation.scenario.Scenarios;
import dev.reeve.automation.trial.Benchmarks;
import dev.reeve.automation.trial.Comparison;
import dev.reeve.automation.trial.Comparisons;
import dev.reeve.automation.trial.Request;
import dev.reeve.automation.trial.Subject;
import dev.reeve.base.failure.Failure;
import dev.reeve.migrations.jooq.tables.records.ImprovementsRecord;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts a candidate to the trials that its wish names. */
public record Judge(
    Comparisons comparisons, Benchmarks benchmarks, Scenarios scenarios, Advisers advisers) {
  /** With neither name, it is the built-in benchmark. */
  public static Subject subject(
      @Nullable String scenario,
      @Nullable String benchmark,
      @Nullable String role,
      List<String> seenRuns) {
    if (scenario != null && benchmark != null) {
      throw Failure.invalid("invalid_request", "Name a scenario or a benchmark, not both.");
    }
    return scenario != null
        ? new Subject.History(scenario, seenRuns)
        : new Subject.Benchmark(
            Objects.requireNonNullElse(benchmark, Benchmarks.BUILT_IN), null, role);
  }

  /** So that a mistyped name costs no improver's turn. */
  void check(Wish wish) {
    Subject subject = subject(wish.scenario(), wish.benchmark(), null, List.of());
    if (subject instanceof Subject.History history) {
      var _ = scenarios.get(history.scenario());
    } else if (wish.benchmark() != null
        && benchmarks.list().stream().noneMatch(it -> it.name().equals(wish.benchmark()))) {
      throw Failure.notFound(
          "benchmark_not_found", "There is no benchmark " + wish.benchmark() + ".");
    }
  }

  /** Starts them unless it has. Empty until they have ended. */
  Optional<Comparison> ask(ImprovementsRecord row, List<String> paths) throws InterruptedException {
    Optional<Subject> subject = row.getTrial() == null ? subject(row, paths) : Optional.empty();
    if (subject.isPresent()) {
      String owner = Improvement.owner(row.getId());
      var request =
          new Request(
              owner,
              subject.get(),
              row.getProject(),
              row.getIncumbent(),
              row.getCandidate(),
              null,
              owner);
      row.setTrial(comparisons.start(request).id());
    }
    return Optional.ofNullable(row.getTrial()).map(comparisons::get).filter(Comparison::hasEnded);
  }

  String result(ImprovementsRecord row) {
    return Objects.toString(comparisons.get(row.getTrial()).reason(), "");
  }

  void cancel(ImprovementsRecord row) {
    if (row.getTrial() != null) {
      var _ = comparisons.cancel(row.getTrial());
    }
  }

  private Optional<Subject> subject(ImprovementsRecord row, List<String> paths)
      throws InterruptedException {
    Brief brief = Brief.of(row);
    Wish wish = brief.wish();
    return wish.usesFoundry()
        ? advisers
            .ask(row, Advisers.Part.FIXTURES)
            .map(answer -> new Subject.Fixtures(Drafting.onlySkill(paths), answer, brief.role()))
        : Optional.of(subject(wish.scenario(), wish.benchmark(), brief.role(), brief.seenRuns()));
  }
}
