package dev.reeve.record.audit;

import static dev.reeve.migrations.jooq.Tables.API_REQUESTS;

import dev.reeve.base.db.Database;

/** Who asked the API for which change. It holds no body and no query. */
public record RequestLog(Database database) {
  public long begin(String by, String method, String path) {
    return database
        .sql()
        .insertInto(API_REQUESTS)
        .set(API_REQUESTS.MADE_BY, by)
        .set(API_REQUESTS.METHOD, method)
        .set(API_REQUESTS.PATH, path)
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
