package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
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
    until(
        "its workflow waits on a timer",
        () -> reeve.workflow("show", session).contains("TimerStarted"));
    assertThat(reeve.workflow("show", session)).doesNotContain("ActivityTaskScheduled");
    assertThat(status(session)).contains("running");
    return session;
  }

  private String status(Session session) {
    return reeve.workflow("query", session, "--name", "status");
  }
}
