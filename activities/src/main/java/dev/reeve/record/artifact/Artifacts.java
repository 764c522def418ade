package dev.reeve.record.artifact;

import static dev.reeve.migrations.jooq.Tables.ARTIFACTS;
import static dev.reeve.migrations.jooq.Tables.HANDED_ARTIFACTS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.jooq.impl.DSL.select;

import com.google.common.base.Throwables;
import dev.reeve.base.blob.Blobs;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.failure.Failure;
import dev.reeve.migrations.jooq.tables.records.ArtifactsRecord;
import dev.reeve.record.action.Picture;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Record1;
import org.jooq.Select;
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

  /** The same name and bytes again give the same artifact. */
  public Artifact storeOnce(String owner, String name, byte[] content) {
    return first(
            ARTIFACTS
                .OWNER
                .eq(owner)
                .and(ARTIFACTS.NAME.eq(name))
                .and(ARTIFACTS.DIGEST.eq(Digests.of(content))))
        .orElseGet(() -> get(store(owner, name, content)));
  }

  /** Lets another owner read it, for as long as it exists. */
  public void hand(Artifact artifact, String recipient) {
    database
        .sql()
        .insertInto(HANDED_ARTIFACTS)
        .set(HANDED_ARTIFACTS.OWNER, recipient)
        .set(HANDED_ARTIFACTS.ARTIFACT_ID, artifact.id())
        .onConflictDoNothing()
        .execute();
  }

  /** The owner's own, and those handed to it. */
  public Page<Artifact> list(String owner, Paging paging) {
    var ids =
        select(ARTIFACTS.ID)
            .from(ARTIFACTS)
            .where(ARTIFACTS.OWNER.eq(owner))
            .unionAll(handedTo(owner));
    return paging.fetch(
        database.sql().selectFrom(ARTIFACTS).where(ARTIFACTS.ID.in(ids)),
        ARTIFACTS.POSITION,
        Artifacts::artifact);
  }

  /** The owner's own. */
  public Map<String, Artifact> latestByName(String owner) {
    Map<String, Artifact> latest = new HashMap<>();
    database
        .sql()
        .selectFrom(ARTIFACTS)
        .where(ARTIFACTS.OWNER.eq(owner))
        .orderBy(ARTIFACTS.POSITION)
        .forEach(row -> latest.put(row.getName(), artifact(row)));
    return latest;
  }

  /** Whoever owns it. */
  public Artifact get(String id) {
    return first(ARTIFACTS.ID.eq(id)).orElseThrow(() -> notFound(id));
  }

  /** Empty unless it is the reader's own or was handed to it. */
  public Optional<Artifact> findFor(String reader, String id) {
    return first(
        ARTIFACTS.ID.eq(id).and(ARTIFACTS.OWNER.eq(reader).or(ARTIFACTS.ID.in(handedTo(reader)))));
  }

  /** Another's artifact fails as one that does not exist. */
  public Artifact readableBy(String reader, String id) {
    return findFor(reader, id).orElseThrow(() -> notFound(id));
  }

  /** At most {@code length} bytes. Only those leave the database. */
  public byte[] slice(Artifact artifact, long offset, long length) {
    if (offset < 0 || offset > artifact.size() || length < 0) {
      throw Failure.invalid(
          "invalid_query",
          "offset must be from 0 to %d, the artifact's size, and length not negative."
              .formatted(artifact.size()));
    }
    return blobs.slice(
        artifact.digest(), (int) offset, (int) Math.min(length, artifact.size() - offset));
  }

  public byte[] content(String id) {
    return blobs.get(get(id).digest());
  }

  /** Empty once it has been deleted, as with the session that a fork came from. */
  public Optional<Picture> picture(String id) {
    return first(ARTIFACTS.ID.eq(id)).flatMap(found -> Picture.of(blobs.get(found.digest())));
  }

  private Optional<Artifact> first(Condition which) {
    return database
        .sql()
        .selectFrom(ARTIFACTS)
        .where(which)
        .limit(1)
        .fetchOptional(Artifacts::artifact);
  }

  private static Select<Record1<String>> handedTo(String owner) {
    return select(HANDED_ARTIFACTS.ARTIFACT_ID)
        .from(HANDED_ARTIFACTS)
        .where(HANDED_ARTIFACTS.OWNER.eq(owner));
  }

  private static Artifact artifact(ArtifactsRecord row) {
    return new Artifact(
        row.getId(), row.getName(), row.getSize(), row.getDigest(), row.getCreatedAt());
  }

  private static Failure notFound(String id) {
    return Failure.notFound("artifact_not_found", "There is no artifact " + id + ".");
  }
}
