package dev.reeve.resource.revision;

import static dev.reeve.migrations.jooq.Tables.BRAIN_WRITES;

import com.google.common.collect.Lists;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.db.Words;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The journal of the push surface. */
public final class Writes {
  /** What a synced commit did to one file. */
  public record Write(String revision, String path, Kind kind, Instant syncedAt) {}

  /** How it changed. */
  public enum Kind {
    ADDED,
    MODIFIED,
    DELETED
  }

  private static final int BATCH = 1000;

  private final Database database;

  public Writes(Database database) {
    this.database = database;
  }

  public Page<Write> list(Paging paging) {
    return paging.fetch(
        database.sql().selectFrom(BRAIN_WRITES).where(),
        BRAIN_WRITES.POSITION,
        row ->
            new Write(
                row.getRevision(),
                row.getPath(),
                Words.to(Kind.class, row.getKind()),
                row.getSyncedAt()));
  }

  /** Safe to repeat. */
  void record(String revision, Map<String, Node> before, Tree after) {
    List<String> changed = after.differingFrom(new Tree(revision, before));
    for (List<String> paths : Lists.partition(changed, BATCH)) {
      var insert =
          database
              .sql()
              .insertInto(
                  BRAIN_WRITES, BRAIN_WRITES.REVISION, BRAIN_WRITES.PATH, BRAIN_WRITES.KIND);
      for (String path : paths) {
        Kind kind =
            after.get(path) == null
                ? Kind.DELETED
                : before.containsKey(path) ? Kind.MODIFIED : Kind.ADDED;
        insert = insert.values(revision, path, Words.of(kind));
      }
      insert.onConflictDoNothing().execute();
    }
  }
}
