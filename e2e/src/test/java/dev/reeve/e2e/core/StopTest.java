package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import dev.reeve.e2e.rig.Sleeper;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("core")
@ExtendWith(SharedReeve.class)
class StopTest {
  @Test
  void aRepeatedStopThatNamesItsTurnSparesTheBufferedOne(Reeve reeve) {
    Session session =
        reeve.session(
            reeve.provider().script(calls(shell("true")), say("Second.")), "profile: manual");
    session.park("First.");
    session.send("Buffered.");

    reeve.api().post(session.path() + "/stop?turn=1", "").expect(200);
    reeve.api().post(session.path() + "/stop?turn=1", "").expect(200);

    session.awaitStopped(1);
    assertThat(session.awaitAnswer(2)).isEqualTo("Second.");
  }

  @Test
  void endsATurnThatWaitsForItsModel(Reeve reeve) {
    var hold = new Hold();
    String issue = unique("issue");
    Script script =
        reeve
            .provider()
            .script(prompt ->
                prompt.body().toString().contains("Never mind.")
                    ? say("Very well.")
                    : calls(fileIssue(issue)).heldBy(hold));
    Session session = reeve.session(script, "profile: autonomous");
    var waiting =
        CompletableFuture.supplyAsync(() -> session.ask("File it."), Thread::startVirtualThread);
    hold.awaitArrival();

    assertThat(session.stop().text("status")).isEqualTo("idle");

    assertThat(waiting.join().text("status")).isEqualTo("stopped");
    hold.release();
    assertThat(session.complete("Never mind.")).isEqualTo("Very well.");
    assertThat(reeve.tracker().effects(issue)).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"chat", "responses", "claude"})
  void killsEveryProcessAndLeavesAWellFormedConversation(String provider, Reeve reeve) {
    var sleeper = new Sleeper();
    String issue = unique("issue");
    Script script =
        reeve.provider().script(calls(shell(sleeper.command()), fileIssue(issue)), say("Next."));
    Session session = reeve.session(reeve.role(provider, script, "profile: autonomous"));
    session.send("Sleep.");
    sleeper.awaitRunning();

    session.stop();

    session.awaitStopped(1);
    sleeper.awaitGone();
    assertThat(session.complete("Go on.")).isEqualTo("Next.");
    assertThat(script.lastPrompt().toolResults())
        .satisfiesExactly(
            result -> assertThat(result).contains("outcome unknown"),
            result -> assertThat(result).contains("Not run"));
    assertThat(reeve.tracker().effects(issue)).isZero();
  }

  @Test
  void withdrawsAParkedTurnsCardAndKeepsItsBufferedMessage(Reeve reeve) {
    String issue = unique("issue");
    Session session =
        reeve.session(
            reeve.provider().script(calls(fileIssue(issue)), say("Next.")), "profile: manual");
    Card card = session.park("File it.");
    session.send("Then this.");

    session.stop();

    session.awaitStopped(1);
    assertThat(card.status()).isEqualTo("withdrawn");
    card.decide(Map.of("decision", "approve")).expectProblem(409, "approval_settled");
    assertThat(session.awaitAnswer(2)).isEqualTo("Next.");
    assertThat(reeve.tracker().effects(issue)).isZero();
  }

  @Test
  void aSecondStopChangesNothing(Reeve reeve) {
    Session session =
        reeve.session(
            reeve.provider().script(calls(fileIssue(unique("issue"))), say("Next.")),
            "profile: manual");
    session.park("File it.");
    session.stop();
    List<Json> journal = session.journal();

    assertThat(session.stop().text("status")).isEqualTo("idle");

    assertThat(session.journal()).isEqualTo(journal);
    assertThat(session.complete("Go on.")).isEqualTo("Next.");
  }
}
