package dev.reeve.automation.improve;

import static dev.reeve.migrations.jooq.Tables.IMPROVEMENTS;

import com.google.common.base.Ascii;
import dev.reeve.base.db.Database;
import dev.reeve.base.failure.Failure;
import dev.reeve.migrations.jooq.tables.records.ImprovementsRecord;
import dev.reeve.resource.memory.Memories;
import dev.reeve.resource.memory.Memory;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jooq.Condition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What was measured and did not help. Embeddings hardly tell "do" from "do not", so a lesson is
 * known by its fixed opening, and by having no agent as its author.
 */
public record Lessons(Database database, Memories memories) {
  private static final Logger log = LoggerFactory.getLogger(Lessons.class);
  private static final String OPENING = "Do not retry this mutation: ";
  private static final int MOST_TOLD = 10;

  /** Safe to repeat. Returns its text. */
  String learn(ImprovementsRecord row, List<String> paths, String result)
      throws InterruptedException {
    String lesson =
        "%s%s It changed %s, in %s. %s"
            .formatted(
                OPENING,
                row.getSummary(),
                Ascii.truncate(String.join(", ", paths), 200, "..."),
                row.getId(),
                Ascii.truncate(result, 300, "..."));
    try {
      return memories.add(row.getProject(), lesson).text();
    } catch (Failure offOrFull) {
      log.warn("The lesson of {} is not in memory: {}", row.getId(), offOrFull.getMessage());
      return lesson;
    }
  }

  /** Those that fit the wish best, or without memory the latest. */
  List<String> recall(Wish wish) throws InterruptedException {
    List<String> latest =
        database
            .sql()
            .select(IMPROVEMENTS.LESSON)
            .from(IMPROVEMENTS)
            .where(learntIn(wish.project()))
            .orderBy(IMPROVEMENTS.POSITION.desc())
            .limit(MOST_TOLD)
            .fetch(IMPROVEMENTS.LESSON);
    if (latest.isEmpty() || !memories.isOn()) {
      return latest;
    }
    String query =
        OPENING + Objects.toString(wish.goal(), "") + " " + Objects.toString(wish.scenario(), "");
    return memories.search(wish.project(), query, Memories.MOST_RESULTS, _ -> {}).stream()
        .filter(memory -> memory.session() == null && memory.text().startsWith(OPENING))
        .limit(MOST_TOLD)
        .map(Memory::text)
        .toList();
  }

  /** The improvement in which the same mutation lost. Tried often enough, anything would pass. */
  Optional<String> lostIn(@Nullable String project, String digest) {
    return database
        .sql()
        .select(IMPROVEMENTS.ID)
        .from(IMPROVEMENTS)
        .where(learntIn(project), IMPROVEMENTS.DIGEST.eq(digest))
        .limit(1)
        .fetchOptional(IMPROVEMENTS.ID);
  }

  private static Condition learntIn(@Nullable String project) {
    return IMPROVEMENTS.LESSON.isNotNull().and(IMPROVEMENTS.PROJECT.isNotDistinctFrom(project));
  }
}
