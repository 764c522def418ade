package dev.reeve.record.audit;

import static org.jooq.impl.DSL.val;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.record.session.SessionId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jooq.Cursor;
import org.jooq.DSLContext;
import org.jooq.Record;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What agents did and people decided, oldest first. It is read from where each is kept anyway, in
 * one snapshot, so it costs a turn nothing.
 */
public final class Audit {
  /** How entries are written. */
  public enum Format {
    JSONL,
    CSV
  }

  /** From {@code since} up to, but without, {@code until}. What is null sets no bound. */
  public record Filter(
      @Nullable Instant since, @Nullable Instant until, @Nullable SessionId session) {}

  /** Each holds one of the connections that turns need, for as long as its reader takes. */
  private static final int MOST_AT_ONCE = 2;

  private static final int ROWS_IN_MEMORY = 200;

  /** The pool's settings suit short statements that use an index. This is neither. */
  private static final String SETTINGS =
      """
      set local idle_in_transaction_session_timeout = '2min';
      set local plan_cache_mode = force_custom_plan;
      set local enable_seqscan = on\
      """;

  /** A decision's time is found as text, since PostgreSQL cannot parse all that JSON can hold. */
  private static final String QUERY =
      """
      select * from (
        select at, type, owner, sequence, turn, null as "by", null as approval, null as outcome,
          null as request, data
        from events
        where type in ('action.started', 'action.denied', 'action.finished', 'connection.judged',
          'approval.requested', 'approval.settled') and ({2} is null or owner = {2})
        union all
        select substring(decision from '"at":"([^"]+)"')::timestamptz, 'approval.decided',
          (select string_agg(distinct owner, ' ') from waiters where approval_id = approvals.id),
          position, null, null, id, status, request, decision
        from approvals
        where decision is not null
          and ({2} is null or id in (select approval_id from waiters where owner = {2}))
        union all
        select at, 'api.request', null, id, null, made_by, null, status::text, null, method || ' ' || path
        from api_requests
        where {2} is null or starts_with(path || '/', '/api/v1/sessions/' || {3} || '/')
        union all
        select created_at, 'token.created', null, position, null, created_by, null, level, null, name
        from api_tokens where {2} is null
        union all
        select revoked_at, 'token.revoked', null, position, null, revoked_by, null, level, null, name
        from api_tokens where {2} is null and revoked_at is not null
      ) as entries
      where ({0} is null or at >= {0}) and ({1} is null or at < {1})
      order by at, owner, sequence
      """;

  private final Database database;
  private final Semaphore exports = new Semaphore(MOST_AT_ONCE);

  public Audit(Database database) {
    this.database = database;
  }

  /** Writes nothing before the query has succeeded. */
  public void export(Filter filter, Format format, Writer out) throws IOException {
    if (!exports.tryAcquire()) {
      throw Failure.unavailable(
          "too_many_exports", MOST_AT_ONCE + " audit exports are under way. Try again later.");
    }
    try {
      database.transaction(transaction -> write(transaction, filter, format, out));
      out.flush();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } finally {
      exports.release();
    }
  }

  private static Writer write(DSLContext transaction, Filter filter, Format format, Writer out) {
    SessionId session = filter.session();
    transaction.execute(SETTINGS);
    try (Cursor<Record> rows =
        transaction
            .resultQuery(
                QUERY,
                val(filter.since(), SQLDataType.INSTANT),
                val(filter.until(), SQLDataType.INSTANT),
                DSL.cast(session == null ? null : session.owner(), SQLDataType.CLOB),
                DSL.cast(session == null ? null : session.value(), SQLDataType.CLOB))
            .fetchSize(ROWS_IN_MEMORY)
            .fetchLazy()) {
      if (format == Format.CSV) {
        out.write(Csv.BYTE_ORDER_MARK + Csv.row(Stream.of(Entry.Column.values()).map(Words::of)));
      }
      for (Record row : rows) {
        Entry entry = Entries.of(row);
        out.write(format == Format.CSV ? csv(entry) : json(entry));
      }
      return out;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String csv(Entry entry) {
    return Csv.row(
        Stream.of(Entry.Column.values())
            .map(column -> Objects.toString(entry.values().get(column), "")));
  }

  private static String json(Entry entry) {
    ObjectNode line = Json.MAPPER.createObjectNode();
    entry.values().forEach((column, value) -> line.putPOJO(Words.of(column), value));
    return Json.write(line) + "\n";
  }
}
