package dev.reeve.automation.improve;

import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.ImprovementsRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an improvement starts from, which never changes.
 *
 * @param branch of the remote, whose pull request is closed if the change is not taken
 */
record Brief(Wish wish, String role, List<Evidence.Piece> evidence, @Nullable String branch) {
  static Brief of(ImprovementsRecord row) {
    return Json.read(row.getBrief(), Brief.class);
  }

  List<String> artifacts() {
    return evidence.stream().map(Evidence.Piece::artifact).toList();
  }

  /** Their inputs are no test of the change. */
  List<String> seenRuns() {
    return evidence.stream().flatMap(piece -> piece.runs().stream()).distinct().toList();
  }
}
