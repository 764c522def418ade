package dev.reeve.automation.improve;

import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.ImprovementsRecord;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an improvement starts from, which never changes.
 *
 * @param branch of the remote, whose pull request is closed if the change is not taken
 * @param askedIn the runs in which an agent asked for it, and wrote its goal
 */
record Brief(
    Wish wish,
    String role,
    List<Evidence.Piece> evidence,
    @Nullable String branch,
    List<String> askedIn) {
  static Brief of(ImprovementsRecord row) {
    return Json.read(row.getBrief(), Brief.class);
  }

  List<String> artifacts() {
    return evidence.stream().map(Evidence.Piece::artifact).toList();
  }

  /** Their inputs are no test of the change. */
  List<String> seenRuns() {
    return Stream.concat(
            evidence.stream().flatMap(piece -> piece.runs().stream()), askedIn.stream())
        .distinct()
        .toList();
  }
}
