package dev.reeve.record.artifact;

import static dev.reeve.migrations.jooq.Tables.ARTIFACTS;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import dev.reeve.base.blob.Blobs;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.failure.Failure;
import org.jooq.exception.DataAccessException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Named blobs with an owner. */
public final class Artifacts {
  private static final Logger log = LoggerFactory.getLogger(Artifacts.class);

  private final Database database;
  private final Blobs blobs;

  public Artifacts(Database database, Blobs blobs) {
    this.database = database;
    this.blobs = blobs;
  }

  /** Returns the new artifact's id. */
  public String store(String owner, String name, byte[] content) {
    String id = Ids.next("art");
    database
        .sql()
        .insertInto(ARTIFACTS)
        .set(ARTIFACTS.ID, id)
        .set(ARTIFACTS.OWNER, owner)
        .set(ARTIFACTS.NAME, name)
        .set(ARTIFACTS.DIGEST, blobs.put(content))
        .set(ARTIFACTS.SIZE, (long) content.length)
        .execute();
    return id;
  }

  /** Keeps a defect's details out of sight, and returns what may be said of it. */
  public String storeDefect(String owner, Throwable defect) {
    log.error("Internal error in {}", owner, defect);
    try {
      String id =
          store(owner, "error.txt", Throwables.getStackTraceAsString(defect).getBytes(UTF_8));
      return "Reeve hit an internal error. The details are in artifact " + id + ".";
    } catch (DataAccessException e) {
      return "Reeve hit an internal error. The details are in the server's log.";
    }
  }

  public Page<Artifact> list(String owner, Paging paging) {
    return paging.fetch(
        database.sql().selectFrom(ARTIFACTS).where(ARTIFACTS.OWNER.eq(owner)),
        ARTIFACTS.POSITION,
        row -> new Artifact(row.getId(), row.getName(), row.getSize(), row.getCreatedAt()));
  }

  public byte[] content(String id) {
    return database
        .sql()
        .fetchOptional(ARTIFACTS, ARTIFACTS.ID.eq(id))
        .map(row -> blobs.get(row.getDigest()))
        .orElseThrow(
            () -> Failure.notFound("artifact_not_found", "There is no artifact " + id + "."));
  }
}
