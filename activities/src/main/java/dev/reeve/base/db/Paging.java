package dev.reeve.base.db;

import dev.reeve.base.failure.Failure;
import java.util.List;
import java.util.function.Function;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.SelectConditionStep;
import org.jspecify.annotations.Nullable;

/** Which part of a newest-first list is wanted. */
public record Paging(long before, int limit) {
  public static final int DEFAULT_LIMIT = 100;
  public static final int MAX_LIMIT = 500;

  public Paging {
    if (limit < 1 || limit > MAX_LIMIT) {
      throw Failure.invalid("invalid_query", "limit must be from 1 to " + MAX_LIMIT + ".");
    }
    if (before < 0) {
      throw Failure.invalid("invalid_query", "cursor must be the \"next\" of an earlier page.");
    }
  }

  public static Paging of(@Nullable Long cursor, @Nullable Integer limit) {
    return new Paging(
        cursor == null ? Long.MAX_VALUE : cursor, limit == null ? DEFAULT_LIMIT : limit);
  }

  /** Part of a list that is at hand. The cursor counts the items still to come. */
  public <T> Page<T> slice(List<T> all) {
    int from = (int) Math.max(0, all.size() - before);
    int to = Math.min(all.size(), from + limit);
    return new Page<>(
        all.subList(from, to), to == all.size() ? null : Integer.toString(all.size() - to));
  }

  /** The query must select {@code position}. */
  public <R extends Record, T> Page<T> fetch(
      SelectConditionStep<R> query, Field<Long> position, Function<R, T> item) {
    List<R> rows = query.and(position.lt(before)).orderBy(position.desc()).limit(limit + 1).fetch();
    String next = rows.size() > limit ? rows.get(limit - 1).get(position).toString() : null;
    return new Page<>(rows.stream().limit(limit).map(item).toList(), next);
  }
}
