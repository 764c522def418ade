package dev.reeve.resource.memory;

import static dev.reeve.migrations.jooq.Tables.MEMORIES;

import java.time.Instant;
import java.util.List;
import org.jooq.Field;
import org.jooq.Record;
import org.jspecify.annotations.Nullable;

/**
 * One remembered fact.
 *
 * @param project null if it is for the sessions that have none
 * @param session null, as is the turn, if a person added it
 */
public record Memory(
    String id,
    @Nullable String project,
    String text,
    @Nullable String session,
    @Nullable Integer turn,
    Instant createdAt) {
  public static final int LONGEST = 1_000;

  static final List<Field<?>> COLUMNS =
      List.of(
          MEMORIES.ID,
          MEMORIES.POSITION,
          MEMORIES.SCOPE,
          MEMORIES.TEXT,
          MEMORIES.SESSION_ID,
          MEMORIES.TURN,
          MEMORIES.CREATED_AT);

  static Memory of(Record row) {
    String scope = row.get(MEMORIES.SCOPE);
    return new Memory(
        row.get(MEMORIES.ID),
        scope.isEmpty() ? null : scope,
        row.get(MEMORIES.TEXT),
        row.get(MEMORIES.SESSION_ID),
        row.get(MEMORIES.TURN),
        row.get(MEMORIES.CREATED_AT));
  }

  static String scopeOf(@Nullable String project) {
    return project == null ? "" : project;
  }
}
