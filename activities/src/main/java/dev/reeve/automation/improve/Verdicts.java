package dev.reeve.automation.improve;

import com.google.common.base.Ascii;
import dev.reeve.automation.improve.Improvement.Status;
import dev.reeve.automation.trial.Comparison;
import dev.reeve.automation.trial.Verdict;
import dev.reeve.migrations.jooq.tables.records.ImprovementsRecord;
import dev.reeve.record.action.Action;
import dev.reeve.resource.revision.Candidates;
import dev.reeve.resource.revision.Proposals;
import java.util.List;
import java.util.Optional;

/** The steps from a guarded candidate to its activation, its rejection or its revert. */
public record Verdicts(
    Improvements improvements,
    Judge judge,
    Lessons lessons,
    Candidates candidates,
    Proposals proposals) {
  private static final int LONGEST_TITLE = 72;

  void evaluate(ImprovementsRecord row) throws InterruptedException {
    Optional<Comparison> ended = judge.ask(row, paths(row));
    if (ended.isEmpty()) {
      return;
    }
    if (ended.get().verdict() == Verdict.PROMOTE) {
      improvements.move(row, Status.ACTIVATING);
    } else if (ended.get().verdict() == Verdict.REJECT) {
      reject(row, judge.result(row));
    } else {
      improvements.end(row, Status.REJECTED, "insufficient_evidence", judge.result(row));
    }
  }

  /** A change that a person has merged needs no card. */
  void activate(ImprovementsRecord row) throws InterruptedException {
    String result = judge.result(row);
    if (row.getApproval() == null && isActive(row)) {
      improvements.end(row, Status.PROMOTED, null, result + " It is active already.");
      return;
    }
    String subject =
        "Activate commit %s of the brain%s, in the place of %s\n%s\n\n%s"
            .formatted(
                row.getCandidate(),
                row.getProject() == null ? "" : " for " + row.getProject(),
                row.getIncumbent(),
                result,
                describe(row, "activate", row.getIncumbent(), row.getCandidate()).diff());
    Optional<Boolean> approved =
        improvements.isApproved(
            row, subject, "It has passed the guard and " + row.getTrial() + ".");
    if (approved.equals(Optional.of(true))) {
      String done = candidates.activate(row.getProject(), row.getIncumbent(), row.getCandidate());
      improvements.end(row, Status.PROMOTED, null, result + " " + done);
    } else if (approved.isPresent()) {
      improvements.end(row, Status.REJECTED, "denied", result + " Its activation was denied.");
    }
  }

  /** It goes the way of any proposal: to the forge as a pull request, or else to a card. */
  void revert(ImprovementsRecord row) throws InterruptedException {
    Action.Proposal proposal = describe(row, "revert", row.getCandidate(), row.getRevert());
    String result = judge.result(row);
    Optional<Boolean> approved =
        proposal.review() == Action.Proposal.Review.FORGE
            ? Optional.of(true)
            : improvements.isApproved(row, proposal.subject(), "It reverts a change. " + result);
    if (approved.isPresent()) {
      String body = "This reverts %s. %s".formatted(row.getCandidate(), result);
      String done =
          approved.get() ? proposals.publish(proposal, revertTitle(row), body) : "It was denied.";
      improvements.end(row, Status.REJECTED, "not_better", result + " The revert: " + done);
    }
  }

  private void reject(ImprovementsRecord row, String result) throws InterruptedException {
    row.setLesson(lessons.learn(row, paths(row), result));
    // Someone may have merged it on the forge while it was being tried.
    var _ = candidates.sync().now();
    if (candidates.isActive(null, row.getIncumbent(), row.getCandidate())) {
      row.setRevert(candidates.inverse(row.getIncumbent(), row.getCandidate(), revertTitle(row)));
      improvements.move(row, Status.REVERTING);
      return;
    }
    String branch = Brief.of(row).branch();
    if (branch != null) {
      candidates.close(branch, "Closed by " + row.getId() + ". " + result);
    }
    String advice = isActive(row) ? " The project is pinned to it: `reeve brain rollback`." : "";
    improvements.end(row, Status.REJECTED, "not_better", result + advice);
  }

  /** Its diff shows all that a push would publish, whatever git would take for binary. */
  private Action.Proposal describe(ImprovementsRecord row, String verb, String base, String commit)
      throws InterruptedException {
    String branch = "reeve/" + verb + "-" + row.getId();
    return proposals.describe(
        "improve", new Proposals.Draft(branch, base, commit, paths(row), List.of()), commit);
  }

  private boolean isActive(ImprovementsRecord row) {
    return candidates.isActive(row.getProject(), row.getIncumbent(), row.getCandidate());
  }

  private List<String> paths(ImprovementsRecord row) {
    return candidates.commits().changed(row.getIncumbent(), row.getCandidate());
  }

  private static String revertTitle(ImprovementsRecord row) {
    return Ascii.truncate("Revert: " + row.getSummary(), LONGEST_TITLE, "…");
  }
}
