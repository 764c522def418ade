package dev.reeve.resource.oauth;

import static dev.reeve.migrations.jooq.Tables.OAUTH_CHALLENGES;

import dev.reeve.base.db.Database;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The challenges that wait for a person, who may come days after the process that met them. */
final class Challenges {
  private final Database database;

  Challenges(Database database) {
    this.database = database;
  }

  void add(String server, Collection<String> scopes, @Nullable String metadataUrl) {
    var insert =
        database
            .sql()
            .insertInto(
                OAUTH_CHALLENGES,
                OAUTH_CHALLENGES.SERVER,
                OAUTH_CHALLENGES.SCOPE,
                OAUTH_CHALLENGES.METADATA_URL)
            .values(server, "", metadataUrl);
    for (String scope : scopes) {
      insert = insert.values(server, scope, null);
    }
    // The server may have moved its metadata since an earlier challenge.
    insert
        .onConflict(OAUTH_CHALLENGES.SERVER, OAUTH_CHALLENGES.SCOPE)
        .doUpdate()
        .setNonKeyToExcluded()
        .execute();
  }

  /** All of a server's, as one. */
  Optional<Challenge> of(String server) {
    var rows =
        database
            .sql()
            .selectFrom(OAUTH_CHALLENGES)
            .where(OAUTH_CHALLENGES.SERVER.eq(server))
            .orderBy(OAUTH_CHALLENGES.SCOPE)
            .fetch();
    if (rows.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Challenge(
            false,
            Challenge.scopes(String.join(" ", rows.getValues(OAUTH_CHALLENGES.SCOPE))),
            rows.getValues(OAUTH_CHALLENGES.METADATA_URL).stream()
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null)));
  }

  void clear(String server) {
    database.sql().deleteFrom(OAUTH_CHALLENGES).where(OAUTH_CHALLENGES.SERVER.eq(server)).execute();
  }
}
