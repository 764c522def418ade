package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.Sleeper;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Turns that run under their worker's lease, with no activity. Here, two make a crowd. */
@Tag("core")
@Tag("full")
class CrowdTest {
  @AutoClose private final Reeve reeve = new Reeve();
  private final Hold answers = new Hold();

  @Test
  void aLeasedTurnObeysAnOperatorOutlivesAKillAndReportsItsEnd() {
    reeve.configure("timing: { sweep: 500ms, heartbeat-timeout: 4s, heartbeating-turns: 1 }");
    reeve.up();
    start(unique("first"));
    String issue = unique("issue");
    Session killed = leased(issue);
    Session terminated = leased(unique("issue"));
    Session cancelled = leased(unique("issue"));
    Session signalled = leased(unique("issue"));

    reeve.workflow("terminate", terminated);
    reeve.workflow("cancel", cancelled);
    reeve.workflow("signal", signalled, "--name", "stop");
    List.of(terminated, cancelled, signalled).forEach(session -> session.awaitStopped(1));
    assertThat(killed.texts("notice", "text")).isEmpty();
    reeve.kill();
    reeve.up();
    killed.await("notice", 1);
    answers.release();

    assertThat(killed.awaitAnswer(1)).isEqualTo("Done.");
    assertThat(reeve.tracker().effects(issue)).isOne();
    until("its workflow is idle", () -> status(killed).contains("idle"));
  }

  @Test
  void aLeasedTurnIsSteeredStoppedParkedAndDrained() {
    reeve.configure(
        "timing: { sweep: 1h, heartbeat-timeout: 4s, heartbeating-turns: 1, drain: 100ms }");
    reeve.up();
    start(unique("first"));
    Session drained = leased(unique("issue"));
    var sleeper = new Sleeper();
    Session stopped =
        reeve.session(
            reeve
                .provider()
                .script(calls(shell("true")), calls(shell(sleeper.command())), say("Next.")));
    stopped.send("Sleep.");
    var thinking = new Hold();
    String issue = unique("issue");
    Script script =
        reeve
            .provider()
            .script(calls(fileIssue(issue)).heldBy(thinking), say("Filed."), say("Buffered."));
    Session parked = reeve.session(script, "profile: manual");
    parked.send("File it.");
    List.of(stopped, parked).forEach(this::awaitLeased);

    sleeper.awaitRunning();
    stopped.stop();
    sleeper.awaitGone();
    assertThat(stopped.complete("Go on.")).isEqualTo("Next.");

    parked.send("Steer.");
    thinking.release();
    Card card = reeve.awaitWorkflowAt(parked, parked.awaitCard(1));
    parked.send("Later.");
    card.approve();
    assertThat(parked.awaitAnswer(2)).isEqualTo("Buffered.");
    assertThat(script.lastPrompt().userTexts()).containsExactly("File it.", "Steer.", "Later.");
    assertThat(reeve.tracker().effects(issue)).isOne();

    reeve.run("down").expect(0);
    answers.release();
    reeve.up();
    assertThat(drained.awaitAnswer(1)).isEqualTo("Done.");
  }

  private Session start(String issue) {
    Session session =
        reeve.session(
            reeve
                .provider()
                .script(prompt ->
                    prompt.step() == 0 ? calls(fileIssue(issue)) : say("Done.").heldBy(answers)),
            "profile: autonomous");
    session.send("Go.");
    session.await("action.finished", 1);
    return session;
  }

  private Session leased(String issue) {
    Session session = start(issue);
    awaitLeased(session);
    return session;
  }

  private void awaitLeased(Session session) {
    until(
        "its workflow waits on a timer",
        () -> reeve.workflow("show", session).contains("TimerStarted"));
    assertThat(reeve.workflow("show", session)).doesNotContain("ActivityTaskScheduled");
    assertThat(status(session)).contains("running");
  }

  private String status(Session session) {
    return reeve.workflow("query", session, "--name", "status");
  }
}
