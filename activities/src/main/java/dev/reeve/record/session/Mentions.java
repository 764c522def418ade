package dev.reeve.record.session;

import static dev.reeve.migrations.jooq.Tables.MESSAGES;
import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static org.jooq.impl.DSL.any;
import static org.jooq.impl.DSL.array;
import static org.jooq.impl.DSL.boolOr;
import static org.jooq.impl.DSL.coalesce;
import static org.jooq.impl.DSL.condition;
import static org.jooq.impl.DSL.escape;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.val;

import dev.reeve.base.db.Paging;
import org.jooq.Condition;
import org.jooq.Field;

/**
 * Two ways to the sessions that mention a text. Reading the newest is quick for a common text, and
 * the trigram indexes are for a rare one.
 */
record Mentions(String text) {
  private static final int PAGES_READ = 3;

  /** Those among the first few pages' worth of sessions. */
  Condition amongNewest(Paging paging) {
    var oldestRead =
        select(SESSIONS.POSITION)
            .from(SESSIONS)
            .where(SESSIONS.POSITION.lt(paging.before()))
            .orderBy(SESSIONS.POSITION.desc())
            .limit(inline(1))
            .offset(PAGES_READ * paging.limit());
    // As an aggregate of the session's own messages, or the planner would read everyone's.
    var inAMessage =
        select(boolOr(inMessage())).from(MESSAGES).where(MESSAGES.SESSION_ID.eq(SESSIONS.ID));
    return SESSIONS
        .POSITION
        .ge(coalesce(field(oldestRead), inline(0L)))
        .and(inLabels().or(field(inAMessage)));
  }

  Condition anywhere() {
    return SESSIONS.ID.eq(
        any(
            array(
                select(MESSAGES.SESSION_ID)
                    .from(MESSAGES)
                    .where(inMessage())
                    .union(select(SESSIONS.ID).from(SESSIONS).where(inLabels())))));
  }

  private Condition inLabels() {
    return in(SESSIONS.ID.collate("default")).or(in(SESSIONS.ROLE)).or(in(SESSIONS.PROJECT));
  }

  private Condition inMessage() {
    return in(MESSAGES.TEXT);
  }

  /** jOOQ's own {@code containsIgnoreCase} compares lower(column), which no index holds. */
  private Condition in(Field<String> column) {
    return condition("{0} ilike {1}", column, val("%" + escape(text, '\\') + "%"));
  }
}
