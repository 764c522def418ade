package dev.reeve.automation.scenario;

import static dev.reeve.record.Stores.DATABASE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.blob.Blobs;
import dev.reeve.record.Stores;
import dev.reeve.record.artifact.Artifacts;
import dev.reeve.record.outbox.Outbox;
import org.junit.jupiter.api.Test;

class RunDeletionsTest {
  @Test
  void aRunsTranscriptGoesWithIt() {
    String id = Stores.freshName();
    DATABASE
        .sql()
        .execute(
            """
            insert into runs (id, workspace, ended_at, scenario, kind, source, revision, worktree,
              inputs, origin, status)
            values (?, ?, now(), '', 'flow', '', '', false, '{}', '', 'failed')\
            """,
            id,
            id);
    var artifacts = new Artifacts(DATABASE, new Blobs(DATABASE));
    artifacts.store("run/" + id, "evidence.md", id.getBytes(UTF_8));

    new RunDeletions(DATABASE, new Outbox(DATABASE)).delete(id);

    assertThat(artifacts.latestByName("run/" + id)).isEmpty();
  }
}
