package dev.reeve.automation.marketplace;

import dev.reeve.automation.improve.Judge;
import dev.reeve.automation.trial.Comparison;
import dev.reeve.automation.trial.Comparisons;
import dev.reeve.automation.trial.Request;
import dev.reeve.automation.trial.Subject;
import dev.reeve.automation.trial.Verdict;
import dev.reeve.base.failure.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The trials that show an installation to do no harm. */
public record Canaries(Comparisons comparisons) {
  /** Returns the one under way, or a new one. */
  String start(ItemInstallation installation, @Nullable String benchmark, @Nullable String scenario)
      throws InterruptedException {
    String last = installation.canary();
    if (last != null && !comparisons.get(last).hasEnded()) {
      return last;
    }
    var request =
        new Request(
            "canary of " + installation.id() + " after " + last,
            new Subject.Canary(Judge.subject(scenario, benchmark, null, List.of())),
            installation.project(),
            installation.incumbent(),
            installation.candidate(),
            null,
            null);
    return comparisons.start(request).id();
  }

  /** A candidate's commit names its item and its project, so no two installations share one. */
  void requireHealthy(ItemInstallation installation, String id) {
    Comparison canary = comparisons.get(id);
    if (!installation.project().equals(canary.project())
        || !installation.incumbent().equals(canary.incumbent())
        || !installation.candidate().equals(canary.candidate())) {
      throw Failure.conflict(
          "foreign_canary",
          "%s tried another project, item or candidate, and says nothing of %s."
              .formatted(id, installation.id()));
    }
    if (!canary.hasEnded()) {
      throw Failure.conflict("canary_running", id + " has not ended yet.");
    }
    if (canary.verdict() != Verdict.PROMOTE) {
      throw Failure.conflict("canary_unhealthy", "The canary is not healthy. " + canary.reason());
    }
  }
}
