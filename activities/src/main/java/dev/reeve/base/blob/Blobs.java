package dev.reeve.base.blob;

import static dev.reeve.migrations.jooq.Tables.BLOBS;

import dev.reeve.base.db.Database;
import org.jooq.impl.DSL;

/** Content-addressed bytes that every worker can reach. */
public final class Blobs {
  private final Database database;

  public Blobs(Database database) {
    this.database = database;
  }

  /** Returns the digest, once the bytes are durable. */
  public String put(byte[] bytes) {
    String digest = Digests.of(bytes);
    database
        .sql()
        .insertInto(BLOBS)
        .set(BLOBS.DIGEST, digest)
        .set(BLOBS.BYTES, bytes)
        .onConflictDoNothing()
        .execute();
    return digest;
  }

  public byte[] get(String digest) {
    return database
        .sql()
        .select(BLOBS.BYTES)
        .from(BLOBS)
        .where(BLOBS.DIGEST.eq(digest))
        .fetchSingle()
        .value1();
  }

  public byte[] slice(String digest, int offset, int length) {
    return database
        .sql()
        .select(
            DSL.field(
                "substring({0} from {1} for {2})",
                byte[].class, BLOBS.BYTES, DSL.val(offset + 1), DSL.val(length)))
        .from(BLOBS)
        .where(BLOBS.DIGEST.eq(digest))
        .fetchSingle()
        .value1();
  }
}
