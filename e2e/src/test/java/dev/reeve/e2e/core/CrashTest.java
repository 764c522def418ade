package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Call.deleteIssue;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Proc;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import dev.reeve.e2e.rig.Sleeper;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Brings turns to each delicate point, then kills Reeve, PostgreSQL, Redis and Temporal at once
 * with SIGKILL, and starts Reeve again. Each turn files an issue before that point and one after
 * it.
 */
@Tag("core")
@ExtendWith(SharedReeve.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CrashTest {
  private record Turn(Session session, Script script, String issue, Path project) {}

  private static final String ASK_TO_DELETE =
      "rules: [{ tool: mcp__tracker__delete_issue, effect: ask }]";

  private Reeve reeve;
  private final Hold modelHold = new Hold();
  private final List<Sleeper> sleepers = new ArrayList<>();
  private List<Turn> parked;
  private List<Turn> midModelCall;
  private List<Turn> midMcpCall;
  private List<Turn> midCommand;
  private List<Turn> insistent;
  private List<Turn> decided;
  private List<Turn> acknowledged;

  @BeforeAll
  void crashAndRestart(Reeve shared) {
    reeve = shared;
    parked = turns(this::parkedTurn);
    decided = turns(this::parkedTurn);
    midModelCall = turns(this::turnInAModelCall);
    midMcpCall = turns(() -> turnInAnMcpCall(1));
    insistent = turns(() -> turnInAnMcpCall(2));
    midCommand = turns(this::turnInACommand);

    decided.forEach(turn -> reeve.awaitWorkflowAt(turn.session(), turn.session().awaitCard(1)));
    reeve.server().descendants("temporal").forEach(reeve.machine()::freeze);
    decided.forEach(turn -> turn.session().awaitCard(1).approve());
    acknowledged = turns(this::unansweredTurn);
    killEverything();

    sleepers.forEach(Sleeper::awaitGone);
    assertThat(decided).allMatch(turn -> reeve.tracker().effects(turn.issue()) == 0);
    assertThat(acknowledged)
        .allMatch(turn -> reeve.tracker().effects(turn.issue() + "/before") == 0);
    modelHold.release();
    reeve.up();
  }

  @Test
  void aParkedTurnKeepsItsCardAndFinishesOnApproval() {
    for (Turn turn : parked) {
      Card card = turn.session().awaitCard(1);
      assertThat(card.status()).isEqualTo("pending");
      assertThat(reeve.tracker().effects(turn.issue())).isZero();

      card.approve();

      assertFinished(turn, 1, 0, 1, 2, 3);
      assertThat(reeve.tracker().effects(turn.issue())).isOne();
    }
  }

  @Test
  void aDecisionWhoseWakeWasLostIsCarriedOut() {
    for (Turn turn : decided) {
      assertFinished(turn, 1, 0, 1, 2, 3);
      assertThat(reeve.tracker().effects(turn.issue())).isOne();
    }
  }

  @Test
  void onlyTheModelCallThatWasCutOffIsMadeAgain() {
    for (Turn turn : midModelCall) {
      assertFinished(turn, 0, 0, 1, 1, 2, 3);
      assertThat(reeve.tracker().effects(turn.issue())).isOne();
    }
  }

  @Test
  void anMcpCallThatWasCutOffIsReportedAsUnknownAndNotRepeated() {
    for (Turn turn : midMcpCall) {
      assertFinished(turn, 0, 0, 1, 2, 3);
      assertThat(turn.script().lastPrompt().toolResults().get(1)).contains("outcome unknown");
      assertThat(reeve.tracker().effects(turn.issue())).isOne();
    }
  }

  @Test
  void aCommandThatWasCutOffIsNotRepeatedAndTheCallBehindItRuns() {
    for (Turn turn : midCommand) {
      assertFinished(turn, 0, 0, 1, 2, 3);
      assertThat(turn.session().texts("action.finished", "status"))
          .containsExactly("ok", "unknown", "ok", "ok");
      assertThat(turn.project().resolve("log")).hasContent("cut off\nbehind");
      assertThat(turn.session().await("turn.ended", 1).text("changedFiles/0/path"))
          .isEqualTo("log");
    }
  }

  @Test
  void aModelThatRepeatsACallOfUnknownOutcomeRaisesACard() {
    for (Turn turn : insistent) {
      Card card = turn.session().awaitCard(1);
      assertThat(card.show().text("subject")).contains("outcome is unknown");

      card.decide(Map.of("decision", "deny")).expect(200);

      assertFinished(turn, 1, 0, 1, 2, 3, 4);
      assertThat(reeve.tracker().effects(turn.issue())).isOne();
    }
  }

  @Test
  void aMessageAcknowledgedWhileTemporalWasFrozenIsAnsweredOnce() {
    for (Turn turn : acknowledged) {
      assertFinished(turn, 0);
      // The turn may have asked its model before the kill.
      assertThat(turn.script().steps()).isIn(List.of(0, 1, 2), List.of(0, 0, 1, 2));
      assertThat(turn.session().ask("Go.", "Idempotency-Key", "first").number("turn")).isOne();
    }
  }

  private void assertFinished(Turn turn, int cards, Integer... modelSteps) {
    assertFinished(turn, cards);
    assertThat(turn.script().steps()).containsExactly(modelSteps);
  }

  private void assertFinished(Turn turn, int cards) {
    assertThat(turn.session().awaitAnswer(1)).isEqualTo("Done.");
    assertThat(reeve.tracker().effects(turn.issue() + "/before")).isOne();
    assertThat(reeve.tracker().effects(turn.issue() + "/after")).isOne();
    assertThat(reeve.api().cardsAbout(turn.issue())).hasSize(cards);
    assertThat(turn.session().events("approval.requested")).hasSize(cards);
  }

  private Turn parkedTurn() {
    String issue = unique("issue");
    Turn turn = start(issue, calls(deleteIssue(issue)));
    turn.session().awaitCard(1);
    return turn;
  }

  private Turn turnInAModelCall() {
    String issue = unique("issue");
    Turn turn = start(issue, calls(fileIssue(issue)).saying("Let me think.").heldBy(modelHold));
    until("the model is called", () -> turn.script().steps().contains(1));
    turn.session().await("action.finished", 1);
    return turn;
  }

  private Turn turnInAnMcpCall(int attempts) {
    String issue = unique("issue");
    Hold hold = reeve.tracker().hold(issue);
    Turn turn =
        start(issue, Collections.nCopies(attempts, calls(fileIssue(issue))).toArray(Reply[]::new));
    hold.awaitArrival();
    return turn;
  }

  private Turn turnInACommand() {
    var sleeper = new Sleeper();
    sleepers.add(sleeper);
    Turn turn =
        start(
            unique("issue"),
            calls(shell("echo cut off >> log; " + sleeper.command()), shell("echo behind >> log")));
    sleeper.awaitRunning();
    return turn;
  }

  private Turn unansweredTurn() {
    String issue = unique("issue");
    return start(calls(fileIssue(issue + "/before")).heldBy(modelHold), issue);
  }

  private Turn start(String issue, Reply... middle) {
    return start(calls(fileIssue(issue + "/before")), issue, middle);
  }

  private Turn start(Reply first, String issue, Reply... middle) {
    List<Reply> steps = new ArrayList<>(List.of(middle));
    steps.addFirst(first);
    steps.addAll(List.of(calls(fileIssue(issue + "/after")), say("Done.")));
    Script script = reeve.provider().script(steps.toArray(Reply[]::new));
    Path project = reeve.machine().newDirectory();
    Session session = reeve.session(script, "profile: autonomous", ASK_TO_DELETE).in(project);
    session.send("Go.", "Idempotency-Key", "first");
    return new Turn(session, script, issue, project);
  }

  /** Reeve is frozen first, so that it restarts no server. Its jails are left to die with it. */
  private void killEverything() {
    ProcessHandle daemon = reeve.server().process();
    reeve.machine().freeze(daemon);
    List<ProcessHandle> servers = reeve.embeddedServers();
    assertThat(servers).map(Proc::name).contains("postgres", "redis-server", "temporal");
    servers.forEach(ProcessHandle::destroyForcibly);
    reeve.kill();
    until("the servers are dead", () -> servers.stream().noneMatch(Proc::isRunning));
  }

  private static List<Turn> turns(Supplier<Turn> one) {
    return Size.copies(1, 10, one);
  }
}
