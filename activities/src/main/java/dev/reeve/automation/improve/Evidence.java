package dev.reeve.automation.improve;

import static dev.reeve.migrations.jooq.Tables.ARTIFACTS;
import static dev.reeve.migrations.jooq.Tables.RUNS;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.automation.scenario.RunGraph;
import dev.reeve.automation.scenario.Runs;
import dev.reeve.base.db.Database;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.base.text.Excerpt;
import dev.reeve.control.conversation.Exports;
import dev.reeve.record.artifact.Artifacts;
import dev.reeve.record.session.RunPlace;
import dev.reeve.record.session.Session;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Sessions;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fixes what an improver is shown, as artifacts that go when their source is deleted. */
public record Evidence(
    Database database, Artifacts artifacts, Sessions sessions, Exports exports, Runs runs) {
  static final int MOST = 20;
  private static final int LONGEST = 1 << 20;
  private static final int RUNS_BY_DEFAULT = 2;
  private static final int SESSIONS_OF_A_RUN = 5;

  /**
   * One artifact.
   *
   * @param source the session or run that it tells of
   * @param runs those whose inputs it may show
   */
  record Piece(String artifact, String digest, String source, List<String> runs) {}

  /** Without ids, a scenario's latest runs in the project stand in, the failed ones first. */
  List<Piece> gather(Wish wish) {
    if (wish.evidence().size() > MOST) {
      throw Failure.tooLarge("too_much_evidence", "Give at most " + MOST + " pieces of evidence.");
    }
    List<String> ids =
        wish.evidence().isEmpty() && wish.scenario() != null && wish.change() == null
            ? latestRuns(wish.scenario(), wish.project())
            : wish.evidence();
    return ids.stream().distinct().map(this::piece).toList();
  }

  /** An agent may show only its own session, and the artifacts that it can read. */
  void requireOwn(SessionId reader, List<String> ids) {
    for (String id : ids) {
      if (!id.equals(reader.value())) {
        var _ = artifacts.readableBy(reader.owner(), id);
      }
    }
  }

  private List<String> latestRuns(String scenario, @Nullable String project) {
    return database
        .sql()
        .select(RUNS.ID)
        .from(RUNS)
        .where(
            RUNS.SCENARIO.eq(scenario),
            RUNS.PROJECT.isNotDistinctFrom(project),
            RUNS.ISOLATION.isNull(),
            RUNS.STATUS.in("failed", "succeeded"))
        .orderBy(RUNS.STATUS, RUNS.POSITION.desc())
        .limit(RUNS_BY_DEFAULT)
        .fetch(RUNS.ID);
  }

  private Piece piece(String id) {
    Optional<String> owner =
        database.sql().fetchOptional(ARTIFACTS, ARTIFACTS.ID.eq(id)).map(row -> row.getOwner());
    if (owner.isPresent()) {
      return piece(id, owner.get());
    }
    if (database.sql().fetchExists(RUNS, RUNS.ID.eq(id))) {
      return stored(RunPlace.OWNER_PREFIX + id, account(runs.graph(id)));
    }
    var session = new SessionId(id);
    return stored(session.owner(), transcript(sessions.get(session)));
  }

  private Piece stored(String owner, String text) {
    byte[] content = Excerpt.of(text, LONGEST, "shortened").getBytes(UTF_8);
    return piece(artifacts.storeOnce(owner, "evidence.md", content).id(), owner);
  }

  /** The runs whose inputs this owner may have seen. */
  List<String> runsOf(String owner) {
    return owner.startsWith(RunPlace.OWNER_PREFIX)
        ? List.of(owner.substring(RunPlace.OWNER_PREFIX.length()))
        : SessionId.ofOwner(owner).flatMap(sessions::find).map(Session::run).stream()
            .flatMap(place -> Stream.of(place.run(), place.workspace()))
            .distinct()
            .toList();
  }

  private Piece piece(String artifact, String owner) {
    List<String> ids = runsOf(owner);
    if (database.sql().fetchExists(RUNS, RUNS.ID.in(ids), RUNS.ISOLATION.isNotNull())
        || ids.stream().anyMatch(Advisers.Part.FIXTURES::names)) {
      throw Failure.invalid(
          "held_out", owner + " holds the tasks of a trial, which no improver may see.");
    }
    return new Piece(artifact, artifacts.get(artifact).digest(), owner, ids);
  }

  private String account(RunGraph graph) {
    var text = new StringBuilder(Json.write(graph));
    graph.steps().stream()
        .map(RunGraph.Node::sessionId)
        .filter(Objects::nonNull)
        .limit(SESSIONS_OF_A_RUN)
        .flatMap(id -> sessions.find(new SessionId(id)).stream())
        .forEach(session -> text.append("\n\n").append(transcript(session)));
    return text.toString();
  }

  private String transcript(Session session) {
    var text = new StringWriter();
    try {
      exports.write(session, Exports.Format.MARKDOWN, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }
}
