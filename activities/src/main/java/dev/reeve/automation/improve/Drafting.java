package dev.reeve.automation.improve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.automation.improve.Advisers.Part;
import dev.reeve.automation.improve.Improvement.Status;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.ImprovementsRecord;
import dev.reeve.resource.revision.Candidates;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** The steps from evidence to a guarded candidate. */
public record Drafting(
    Improvements improvements,
    Advisers advisers,
    Lessons lessons,
    Candidates candidates,
    Supplier<Guard> guards) {

  void reflect(ImprovementsRecord row) throws InterruptedException {
    Brief brief = Brief.of(row);
    if (brief.wish().usesFoundry()) {
      var _ = advisers.ask(row, Part.FIXTURES);
    }
    Optional<JsonNode> answer = advisers.ask(row, Part.IMPROVER);
    if (answer.isEmpty()) {
      return;
    }
    Proposal proposal = Json.MAPPER.treeToValue(answer.get(), Proposal.class);
    byte[] said = Json.write(answer.get()).getBytes(UTF_8);
    row.setSummary(Bundle.oneLine(proposal.summary()));
    row.setProposal(
        advisers
            .artifacts()
            .storeOnce(Part.IMPROVER.session(row).owner(), "proposal.json", said)
            .id());
    improvements.save(row);
    if (proposal.kind() == Proposal.Kind.NONE) {
      improvements.end(row, Status.REJECTED, "no_change", "The improver proposed no change.");
      return;
    }
    var origin = new Bundle.Origin(row.getId(), row.getProposal(), brief.evidence());
    Mutations.Mutation mutation =
        new Mutations(candidates.commits())
            .of(proposal, origin, row.getIncumbent(), row.getProject());
    row.setDigest(mutation.digest());
    Optional<String> lost = lessons.lostIn(row.getProject(), mutation.digest());
    if (mutation.commit().isEmpty()) {
      improvements.end(row, Status.REJECTED, "already_known", "The brain says this already.");
    } else if (lost.isPresent()) {
      improvements.end(
          row, Status.REJECTED, "already_tried", "The same change lost in " + lost.get() + ".");
    } else {
      row.setCandidate(mutation.commit().get());
      improvements.move(row, Status.GUARDING);
    }
  }

  void guard(ImprovementsRecord row) throws InterruptedException {
    Brief brief = Brief.of(row);
    try {
      guards.get().check(row.getIncumbent(), row.getCandidate()).require();
    } catch (Failure refusal) {
      if (brief.branch() != null && refusal.kind() != Failure.Kind.UNAVAILABLE) {
        candidates.close(brief.branch(), "Closed by " + row.getId() + ". " + refusal.getMessage());
      }
      throw refusal;
    }
    List<String> paths = candidates.commits().changed(row.getIncumbent(), row.getCandidate());
    if (paths.isEmpty()) {
      improvements.end(row, Status.REJECTED, "already_known", "The brain says this already.");
      return;
    }
    if (brief.wish().skillOnly()) {
      var _ = onlySkill(paths);
    }
    improvements.move(row, Status.EVALUATING);
  }

  /** The name of the one skill that these paths lie in. */
  static String onlySkill(List<String> paths) {
    List<String> skills =
        paths.stream()
            .map(path -> path.matches("(?s)skills/[^/]+/.+") ? path.split("/", 3)[1] : "")
            .distinct()
            .toList();
    if (skills.size() != 1 || skills.contains("")) {
      throw Failure.invalid("out_of_scope", "A skill-only improvement changes one skill's folder.");
    }
    return skills.getFirst();
  }
}
