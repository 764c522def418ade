package dev.reeve.automation.upkeep;

import static org.jooq.impl.DSL.condition;

import java.time.Instant;
import org.jooq.Condition;

/** What nothing has used since an instant, and nothing that is still open needs. */
final class Unused {
  /** The runs and improvements that have not ended, and the trials of such a comparison. */
  private static final String OPEN_WORK =
      """
      select id from runs where ended_at is null
      union all select run_id from trials join comparisons on comparisons.id = comparison_id
        where ended_at is null and run_id is not null
      union all select 'improvement/' || id from improvements where ended_at is null\
      """;

  /** The owners of what open improvements were given as evidence, which is often old. */
  static final String EVIDENCE =
      """
      select (regexp_matches(brief, '"source":"([^"]+)"', 'g'))[1] from improvements
        where ended_at is null\
      """;

  private Unused() {}

  /** Of a row of {@code sessions}: it, its ancestors and their descendants have all been idle. */
  static Condition family(Instant since) {
    return condition(
        """
        not sessions.deleting
        and not exists (select from sessions kin
          where coalesce(kin.root, kin.id) = coalesce(sessions.root, sessions.id)
            and (kin.status <> 'idle' or kin.updated_at > ?::timestamptz
              or 'session/' || kin.id in (%2$s)))
        and not exists (select from (%1$s) open_work
          where open_work.id in
            (sessions.run_place::jsonb ->> 'run', sessions.run_place::jsonb ->> 'workspace'))\
        """
            .formatted(OPEN_WORK, EVIDENCE),
        since.toString());
  }

  /** A step's session goes with its run. A memory would go with its session, so it keeps that. */
  static Condition session(Instant since) {
    return family(since)
        .and(
            """
            sessions.parent is null
            and not exists (select from runs where runs.id = sessions.run_place::jsonb ->> 'run')
            and not exists (select from memories join sessions kin on kin.id = memories.session_id
              where coalesce(kin.root, kin.id) = sessions.id)\
            """);
  }

  /** Of a row of {@code runs}. A person may still talk to a step's session. */
  static Condition run(Instant since) {
    return condition(
        """
        runs.parent is null and runs.ended_at <= ?::timestamptz
        and not exists (select from (%1$s) open_work where open_work.id = runs.id)
        and runs.id not in (select workspace from runs part where 'run/' || part.id in (%2$s))
        and not exists (select from sessions
          where sessions.run_place::jsonb ->> 'workspace' = runs.id
            and (sessions.status <> 'idle' or sessions.updated_at > ?::timestamptz
              or sessions.id in (select session_id from memories)
              or 'session/' || sessions.id in (%2$s)))\
        """
            .formatted(OPEN_WORK, EVIDENCE),
        since.toString(),
        since.toString());
  }

  /** Of a row of {@code admissions}. A session's last one keeps its number from being reused. */
  static Condition refusal(Instant since) {
    return condition(
        """
        admissions.status <> 'consumed' and admissions.expires_at <= ?::timestamptz
        and (not exists (select from sessions where sessions.id = admissions.session_id)
          or exists (select from admissions later
            where later.session_id = admissions.session_id and later.input > admissions.input))\
        """,
        since.toString());
  }
}
