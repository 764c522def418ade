package dev.reeve.e2e.control;

import static dev.reeve.e2e.control.Family.AUTONOMOUS;
import static dev.reeve.e2e.control.Family.WAIT;
import static dev.reeve.e2e.control.Family.awaitChild;
import static dev.reeve.e2e.control.Family.children;
import static dev.reeve.e2e.control.Family.database;
import static dev.reeve.e2e.control.Family.doing;
import static dev.reeve.e2e.control.Family.spawn;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Database locks hold Reeve at each delicate point until it is killed. */
@Tag("control")
@Tag("full")
@ExtendWith(Deployment.Shared.class)
class ChildrenCrashTest {

  @Test
  void aSpawnAStopAndADeletionEachFinishOnceAfterAKill(Deployment deployment) throws SQLException {
    Reeve reeve = deployment.reeve;
    String asker =
        reeve.role("chat", doing(reeve, Call.of("ask_owner", Map.of("question", "Well?"))));
    Session stopped = reeve.session(doing(reeve, spawn(asker), WAIT), AUTONOMOUS);
    Session patient = reeve.session(doing(reeve, spawn(asker), WAIT), AUTONOMOUS);
    stopped.send("Go.");
    patient.send("Go.");
    Session deleted = reeve.session(doing(reeve, shell("touch made")), AUTONOMOUS);
    deleted.complete("Go.");
    Card moot = awaitChild(stopped).awaitCard(1);
    Card open = awaitChild(patient).awaitCard(1);

    var hold = new Hold();
    Script helper = reeve.provider().script(say("Helped."));
    Session spawning =
        reeve.session(
            reeve
                .provider()
                .script(
                    calls(spawn(reeve.role("chat", helper)), WAIT)
                        .saying("Well then.")
                        .heldBy(hold),
                    say("Done.")),
            AUTONOMOUS);
    spawning.send("Go.");
    hold.awaitArrival();

    try (Connection database = deployment.connect();
        Statement locks = database.createStatement()) {
      database.setAutoCommit(false);
      locks.execute("lock table messages in share mode");
      locks.execute(
          "select from journals where owner = '" + awaitChild(stopped).owner() + "' for update");
      hold.release();
      stopped.stop();
      var _ = CompletableFuture.runAsync(() -> reeve.api().delete(deleted.path()));
      Wait.until("the deletion has begun", () -> reeve.api().get(deleted.path()).status() == 404);
      assertThat(awaitChild(spawning).show().number("turn")).isZero();
      assertThat(moot.status()).isEqualTo("pending");
      deployment.reeve.kill();
    }
    deployment.up();

    assertThat(spawning.awaitAnswer(1)).isEqualTo("Done.");
    assertThat(children(spawning)).hasSize(1);
    assertThat(helper.steps()).containsExactly(0);
    awaitChild(stopped).awaitStopped(1);
    assertThat(moot.status()).isEqualTo("withdrawn");
    open.decide(Map.of("decision", "approve", "reason", "Carry on.")).expect(200);
    assertThat(patient.awaitAnswer(1)).contains("Carry on.");
    Wait.until("the deleted id is free", () -> deleted.post("Anew.").status() == 202);
    assertThat(deleted.await("message.received", 1).text("text")).isEqualTo("Anew.");
  }
}
