package dev.reeve.resource.memory;

import static dev.reeve.migrations.jooq.Tables.EVENTS;
import static dev.reeve.migrations.jooq.Tables.KNOWLEDGE_ORIGINS;
import static org.jooq.impl.DSL.val;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Words;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.session.SessionId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who wrote each version of a knowledge file. It is kept where no agent can forge it. */
public final class KnowledgeOrigins {
  private static final int MOST_SHOWN = 50;

  /** One statement, since a pull can change thousands of notes while a turn runs. */
  private static final String RECORD =
      """
      with news as (
        select * from unnest({0}::text[], {1}::text[]) as given (name, digest)
        where not exists (
          select from knowledge_origins known
          where (known.name, known.digest) = (given.name, given.digest)
            and known.way = any ({2}::text[]))
      ), guesses as (
        delete from knowledge_origins
        where (name, digest) in (table news) and way <> {3} and (written_by, turn) <> ({4}, {5})
      )
      insert into knowledge_origins (name, digest, way, written_by, turn, project)
      select name, digest, {3}, {4}, {5}, {6} from news
      on conflict (name, digest, written_by, turn) do update set way = excluded.way\
      """;

  /** How a turn is known to have written it, the surest first. */
  public enum Way {
    TOOL,
    /** It changed during the turn, and one of the turn's calls named it. */
    FILE,
    /** It changed while the turn ran tools, but so it would if a person had edited it then. */
    UNCERTAIN
  }

  /** The digest is of the text that was written. */
  public record Origin(
      String session, int turn, @Nullable String project, Way way, Instant at, String digest) {}

  private final Database database;

  public KnowledgeOrigins(Database database) {
    this.database = database;
  }

  /** For each name and digest, it adds nothing if a surer way is known for the same text. */
  public void record(
      Map<String, String> digests, JournalWriter author, @Nullable String project, Way way) {
    if (digests.isEmpty()) {
      return;
    }
    List<String> names = List.copyOf(digests.keySet());
    database
        .sql()
        .execute(
            RECORD,
            val(names.toArray(String[]::new)),
            val(names.stream().map(digests::get).toArray(String[]::new)),
            val(
                Stream.of(Way.values())
                    .takeWhile(other -> other != way)
                    .map(Words::of)
                    .toArray(String[]::new)),
            val(Words.of(way)),
            val(SessionId.ofOwner(author.owner()).orElseThrow().value()),
            val(author.turn()),
            val(project, String.class));
  }

  /** Newest first. */
  public List<Origin> of(String name) {
    return database
        .sql()
        .selectFrom(KNOWLEDGE_ORIGINS)
        .where(KNOWLEDGE_ORIGINS.NAME.eq(name))
        .orderBy(KNOWLEDGE_ORIGINS.WRITTEN_AT.desc())
        .limit(MOST_SHOWN)
        .fetch(row ->
            new Origin(
                row.getWrittenBy(),
                row.getTurn(),
                row.getProject(),
                Words.to(Way.class, row.getWay()),
                row.getWrittenAt(),
                row.getDigest()));
  }

  /** When the writer's turn began, for one that has been taken over. */
  public Optional<Instant> startOf(JournalWriter turn) {
    return database
        .sql()
        .select(EVENTS.AT)
        .from(EVENTS)
        .where(
            EVENTS.OWNER.eq(turn.owner()), EVENTS.SEQUENCE.eq(turn.history().firstSequenceOfTurn()))
        .fetchOptional(EVENTS.AT);
  }
}
