package dev.reeve.record.audit;

import static dev.reeve.migrations.jooq.Tables.API_REQUESTS;

import dev.reeve.base.db.Database;

/** Who asked the API for which change. It holds no body and no query. */
public record RequestLog(Database database) {
  /** What is too long for a token's name may be its value, and every viewer reads the audit. */
  private static final String TOKEN_VALUE = "(?<=^/api/v1/tokens/).{41,}";

  public long begin(String by, String method, String path) {
    return database
        .sql()
        .insertInto(API_REQUESTS)
        .set(API_REQUESTS.MADE_BY, by)
        .set(API_REQUESTS.METHOD, method)
        .set(API_REQUESTS.PATH, path.replaceFirst(TOKEN_VALUE, "..."))
        .returningResult(API_REQUESTS.ID)
        .fetchSingle()
        .value1();
  }

  public void end(long id, int status) {
    database
        .sql()
        .update(API_REQUESTS)
        .set(API_REQUESTS.STATUS, status)
        .where(API_REQUESTS.ID.eq(id))
        .execute();
  }
}
