package dev.reeve.agent.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.reeve.agent.turn.TurnDriver;
import dev.reeve.record.Stores;
import dev.reeve.record.journal.Claim;
import dev.reeve.record.journal.Fenced;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.session.HeldTurn;
import dev.reeve.record.session.SessionId;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LateReapTest {
  @AutoClose private JailedSession session;

  @Test
  void aStopThatWakesFromAFreezeSparesTheNextTurnsCommand(@TempDir Path directory)
      throws Exception {
    session = new JailedSession(directory);
    var id = new SessionId("a");
    Claim ofTheStop =
        Stores.DATABASE.transaction(transaction -> Journal.claim(transaction, id.owner()));
    Stores.claim(id.owner());
    var command =
        new FutureTask<>(
            () -> session.shell("touch began; until [ -e go ]; do sleep 0.1; done; echo whole"));
    Thread.startVirtualThread(command);
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> Files.exists(session.workspace.resolve("began")));
    var driver =
        new TurnDriver(Stores.RECORDS.journal(), null, null, null, session.jails, null, List.of());
    var stopped =
        new HeldTurn(id, 1, "role", null, null, null, null, false, 0, null, ofTheStop, true, true);

    assertThatThrownBy(() -> driver.closeStopped(stopped)).isInstanceOf(Fenced.class);

    Files.createFile(session.workspace.resolve("go"));
    assertThat(command.get().output()).contains("whole");
  }
}
