package dev.reeve.record.session;

import static dev.reeve.migrations.jooq.Tables.MESSAGES;
import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static org.jooq.impl.DSL.any;
import static org.jooq.impl.DSL.array;
import static org.jooq.impl.DSL.boolOr;
import static org.jooq.impl.DSL.coalesce;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.select;

import dev.reeve.base.db.Paging;
import org.jooq.Condition;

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
    return SESSIONS
        .ID
        .collate("default")
        .containsIgnoreCase(text)
        .or(SESSIONS.ROLE.containsIgnoreCase(text))
        .or(SESSIONS.PROJECT.containsIgnoreCase(text));
  }

  private Condition inMessage() {
    return MESSAGES.TEXT.containsIgnoreCase(text);
  }
}
