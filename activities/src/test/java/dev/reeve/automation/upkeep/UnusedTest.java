package dev.reeve.automation.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.db.Database;
import dev.reeve.control.conversation.SessionFolders;
import dev.reeve.stack.fixture.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnusedTest {
  private static final Instant SINCE = Instant.parse("2020-01-01T00:00:00Z");
  private static final String PINNED = "a".repeat(40);
  private static final String COMPARED = "b".repeat(40);
  private static final Database DATABASE = new Database(TestServers.shared().newDatabase());

  @BeforeAll
  static void fill() {
    DATABASE
        .sql()
        .execute(
            """
            insert into sessions (id, status, updated_at, parent, root, run_place, role, worktree,
              pull_request, turn, last_turn, last_input, usage)
            select id, status, make_date(year, 1, 1), parent, parent,
              '{"run":"' || run || '","workspace":"' || run || '"}', '', false, false, 1, 1, 1, ''
            from (values ('old', 'idle', 2010, null, null), ('old child', 'idle', 2010, 'old', null),
              ('recent', 'idle', 2025, null, null), ('parked', 'waiting', 2010, null, null),
              ('parent', 'idle', 2010, null, null), ('child', 'idle', 2025, 'parent', null),
              ('remembered', 'idle', 2010, null, null), ('old step', 'idle', 2010, null, 'ended'),
              ('open step', 'idle', 2010, null, 'open'), ('trial step', 'idle', 2010, null, 'trial'),
              ('recent step', 'idle', 2025, null, 'talked to'), ('shown', 'idle', 2010, null, null),
              ('shown step', 'idle', 2010, null, 'partly shown'))
              as given (id, status, year, parent, run);
            insert into memories (id, scope, text, model, session_id) values ('m', '', '', '', 'remembered');
            insert into runs (id, ended_at, scenario, kind, source, revision, worktree, workspace,
              inputs, origin, status)
            select id, make_date(year, 1, 1), '', 'flow', '', '', false, id, '', '', 'failed'
            from (values ('ended', 2010), ('open', null), ('recent', 2025), ('trial', 2010),
              ('talked to', 2010), ('shown', 2010), ('partly shown', 2010)) as given (id, year);
            insert into improvements (id, origin, brief, status, incumbent, ended_at) values
              ('open', '', '[{"source":"session/shown"},{"source":"session/shown step"},
                {"source":"run/shown"}]', 'reflecting', '', null),
              ('ended', '', '[{"source":"session/old"},{"source":"run/ended"}]', 'failed', '', now());
            insert into blobs (digest, bytes) values ('d', '');
            insert into artifacts (id, owner, name, digest, size, created_at)
            select owner, owner, '', 'd', 0, make_date(2010, 1, 1)
            from unnest(array['run/shown', 'session/shown', 'run/ended', 'session/old']) as owner;
            insert into comparisons (id, request_digest, plan) values ('c', '', 'of %s');
            insert into trials (comparison_id, pair, side, run_id) values ('c', 1, 'candidate', 'trial');
            insert into projects (name, path, pinned) values ('shop', '/shop', '%s');
            insert into admissions (id, session_id, input, status, expires_at, after_input, turn,
              disposition, lineage_id, message_id)
            select id, session, input, status, make_date(year, 1, 1), 0, 1, 'new_turn', '', ''
            from (values ('stored', 'old', 1, 'consumed', 2010), ('refused', 'old', 2, 'cancelled', 2010),
              ('last', 'old', 3, 'cancelled', 2010), ('stranger', 'none', 1, 'expired', 2010),
              ('recent', 'other', 1, 'cancelled', 2025)) as given (id, session, input, status, year)
            """
                .formatted(COMPARED, PINNED));
  }

  @AfterAll
  static void close() {
    DATABASE.close();
  }

  @Test
  void aSessionIsKeptByItsFamilyItsRunAndItsMemories() {
    assertThat(ids("sessions", Unused.session(SINCE))).containsExactly("old");
  }

  @Test
  void artifactsAreKeptByAFamilyOrARunThatIsInUse() {
    assertThat(ids("sessions", Unused.family(SINCE)))
        .containsExactlyInAnyOrder("old", "old child", "remembered", "old step");
  }

  @Test
  void theEvidenceOfAnOpenImprovementIsKept(@TempDir Path sessions) {
    assertThat(new OldArtifacts(DATABASE, new SessionFolders(sessions)).delete(SINCE)).isEqualTo(2);
    assertThat(ids("artifacts", DSL.noCondition()))
        .containsExactlyInAnyOrder("run/shown", "session/shown");
  }

  @Test
  void aRunIsKeptByItsComparisonAndItsSessions() {
    assertThat(ids("runs", Unused.run(SINCE))).containsExactly("ended");
  }

  @Test
  void aSessionsLastRefusalIsKept() {
    assertThat(ids("admissions", Unused.refusal(SINCE)))
        .containsExactlyInAnyOrder("refused", "stranger");
  }

  @Test
  void aCopyOfTheBrainIsKeptWhileItIsNeeded(@TempDir Path home) throws IOException {
    Path copies = home.resolve("revisions");
    for (String name : List.of(PINNED, COMPARED, "c".repeat(40), "runners.1", "runners.2")) {
      Files.setLastModifiedTime(
          Files.createDirectories(copies.resolve(name)), FileTime.fromMillis(0));
    }
    Files.createDirectory(copies.resolve("runners.3"));
    Path runner = Files.createDirectories(home.resolve("parked/runner"));
    Files.createSymbolicLink(runner.resolve("turn-1"), copies.resolve("runners.1"));

    assertThat(new BrainCopies(DATABASE, copies, home).unusedSince(SINCE))
        .containsExactlyInAnyOrder(copies.resolve("c".repeat(40)), copies.resolve("runners.2"));
  }

  private static List<String> ids(String table, Condition which) {
    return DATABASE.sql().select(DSL.field("id")).from(table).where(which).fetch(0, String.class);
  }
}
