package dev.reeve.resource.memory;

import dev.reeve.base.db.Database;
import dev.reeve.base.failure.Failure;
import org.jooq.exception.DataAccessException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether the database has pgvector. No migration creates it, since it may be out of reach. */
final class VectorExtension {
  private static final Logger log = LoggerFactory.getLogger(VectorExtension.class);

  private static final String OFF =
      "Memory is off, because the database lacks the extension vector and Reeve cannot create it."
          + " Install pgvector on the server, and have a superuser run `create extension vector` in"
          + " Reeve's database.";

  private final Database database;
  private volatile @Nullable Boolean present;

  VectorExtension(Database database) {
    this.database = database;
  }

  /** As it was last seen. */
  boolean isPresent() {
    Boolean known = present;
    return known == null ? lookAgain() : known;
  }

  void require() {
    if (!isPresent() && !lookAgain()) {
      throw Failure.conflict("memory_off", OFF);
    }
  }

  synchronized boolean lookAgain() {
    if (Boolean.TRUE.equals(present)) {
      return true;
    }
    boolean found = exists() || (present == null && create());
    present = found;
    return found;
  }

  private boolean create() {
    String answer = "it is in a schema that is not on the search path";
    try {
      database.sql().execute("create extension if not exists vector");
    } catch (DataAccessException e) {
      if (Database.isOutage(e)) {
        throw e;
      }
      answer = String.valueOf(e.getMessage());
    }
    // Another process may have won the race to create it.
    if (exists()) {
      return true;
    }
    log.warn("{} The cause: {}", OFF, answer);
    return false;
  }

  private boolean exists() {
    return database.sql().fetchValue("select to_regtype('vector')::text") != null;
  }
}
