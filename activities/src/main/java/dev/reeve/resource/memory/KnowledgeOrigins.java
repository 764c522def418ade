package dev.reeve.resource.memory;

import static dev.reeve.migrations.jooq.Tables.EVENTS;
import static dev.reeve.migrations.jooq.Tables.KNOWLEDGE_ORIGINS;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Words;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.session.SessionId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jspecify.annotations.Nullable;

/** Who wrote each version of a knowledge file. It is kept where no agent can forge it. */
public final class KnowledgeOrigins {
  private static final int MOST_SHOWN = 50;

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

  /** Adds nothing if a surer way is known for the same text. */
  public void record(
      String name, String digest, JournalWriter author, @Nullable String project, Way way) {
    Condition surer =
        KNOWLEDGE_ORIGINS.WAY.in(
            Stream.of(Way.values())
                .filter(other -> other.compareTo(way) < 0)
                .map(Words::of)
                .toList());
    Condition sameText = KNOWLEDGE_ORIGINS.NAME.eq(name).and(KNOWLEDGE_ORIGINS.DIGEST.eq(digest));
    if (database.sql().fetchExists(KNOWLEDGE_ORIGINS, sameText, surer)) {
      return;
    }
    database
        .sql()
        .deleteFrom(KNOWLEDGE_ORIGINS)
        .where(sameText, surer.not(), KNOWLEDGE_ORIGINS.WAY.ne(Words.of(way)))
        .execute();
    database
        .sql()
        .insertInto(KNOWLEDGE_ORIGINS)
        .set(KNOWLEDGE_ORIGINS.NAME, name)
        .set(KNOWLEDGE_ORIGINS.DIGEST, digest)
        .set(KNOWLEDGE_ORIGINS.WRITTEN_BY, SessionId.ofOwner(author.owner()).orElseThrow().value())
        .set(KNOWLEDGE_ORIGINS.TURN, author.turn())
        .set(KNOWLEDGE_ORIGINS.PROJECT, project)
        .set(KNOWLEDGE_ORIGINS.WAY, Words.of(way))
        .onConflictDoNothing()
        .execute();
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
