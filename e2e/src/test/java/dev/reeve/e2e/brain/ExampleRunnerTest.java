package dev.reeve.e2e.brain;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.brain.Runners.example;
import static dev.reeve.e2e.brain.Runners.runtime;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Proc;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import dev.reeve.e2e.rig.Sleeper;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The runner that a fresh brain holds. */
@Tag("brain")
@ExtendWith(SharedReeve.class)
class ExampleRunnerTest {
  private static final String AUTONOMOUS = "profile: autonomous";

  @Test
  void itSurvivesAParkAKillAndAPauseWithEachEffectOnce(Reeve reeve) {
    String once = unique("once");
    Path project = reeve.machine().newDirectory();
    var sleeper = new Sleeper();
    Script model =
        reeve
            .provider()
            .script(
                calls(
                    shell("echo first >> log"),
                    fileIssue(once),
                    shell("touch asked; echo second >> log")),
                calls(shell("echo third >> log; " + sleeper.command()), shell("echo last >> log")),
                say("Done."));
    String asks = "rules: [{ tool: shell, command: \"touch asked*\", effect: ask }]";
    Session session = example(reeve, runtime(model), AUTONOMOUS, asks).in(project);

    var card = session.park("Go.");
    assertThat(processes(reeve, session)).isEmpty();
    card.approve();
    sleeper.awaitRunning();
    assertThat(processes(reeve, session)).isNotEmpty();
    reeve.api().post("/pause", "").expect(200);
    reeve.kill();
    try {
      until("the runner dies with Reeve", () -> processes(reeve, session).isEmpty());
      reeve.up();
      session.await("turn.resting", 1);
      assertThat(project.resolve("log")).hasContent("first\nsecond\nthird");
    } finally {
      reeve.api().post("/resume", "").expect(200);
    }

    assertThat(session.awaitAnswer(1)).isEqualTo("Done.");
    assertThat(project.resolve("log")).hasContent("first\nsecond\nthird\nlast");
    assertThat(reeve.tracker().effects(once)).isOne();
    assertThat(model.steps()).containsExactly(0, 1, 2);
    assertThat(model.lastPrompt().toolResults().get(3)).contains("outcome unknown");
  }

  @Test
  void aFailedCheckGoesBackToTheModelAndTheCommandLineShowsItAll(Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    Path check = reeve.machine().write(project.resolve("check"), "#!/bin/sh\nls mended\n");
    assertThat(check.toFile().setExecutable(true)).isTrue();
    Script model =
        reeve
            .provider()
            .script(prompt ->
                prompt.userTexts().size() == 1
                    ? say("Too soon.")
                    : prompt.toolResults().size() == 1
                        ? calls(shell("touch mended"))
                        : say("It says \"callId\":\"1.0\" \\ é\nDone."));
    String role = example(reeve, runtime(model), AUTONOMOUS).role();

    String screen = reeve.run("run", "--role", role, "--dir", project.toString(), "Go.").expect(0);

    assertThat(screen)
        .containsSubsequence("Too soon.", "./check", "failed", "touch mended", "./check")
        .containsOnlyOnce("It says \"callId\":\"1.0\" \\ é\nDone.");
  }

  @Test
  void aKilledRunnerIsReplayedAMessageSteersItAndAStopEndsIt(Reeve reeve) {
    var hold = new Hold();
    var sleeper = new Sleeper();
    Script model =
        reeve
            .provider()
            .script(prompt ->
                prompt.userTexts().contains("And this.")
                    ? calls(shell(sleeper.command()))
                    : say("Done.").heldBy(hold));
    Session session = example(reeve, runtime(model), AUTONOMOUS);

    session.send("Go.");
    hold.awaitArrival();
    processes(reeve, session).forEach(ProcessHandle::destroyForcibly);
    session.send("And this.");
    hold.release();
    sleeper.awaitRunning();
    session.stop();

    session.awaitStopped(1);
    sleeper.awaitGone();
    assertThat(processes(reeve, session)).isEmpty();
    assertThat(model.prompts()).hasSize(2);
    assertThat(session.texts("notice", "text"))
        .singleElement()
        .asString()
        .contains("started again");
  }

  @Test
  void aBudgetParksItAndItFallsBackToAnotherModelAndAnotherHarness(Reeve reeve) {
    String first = unique("first");
    String second = unique("second");
    Reply limit = Reply.codexLimit(Instant.now().plusSeconds(3_600));
    Script one = reeve.provider().script(calls(fileIssue(first)), limit);
    Script two = reeve.provider().script(it -> it.step() == 1 ? calls(fileIssue(second)) : limit);
    Script three = reeve.provider().script(_ -> say("Done."));
    String chain = runtime(one) + " > " + runtime(two) + " > native:chat/" + three.name();
    Session session = example(reeve, chain, AUTONOMOUS);
    Script thrifty = reeve.provider().script(calls(shell("true")), say("Done."));
    Session limited =
        example(reeve, runtime(thrifty), AUTONOMOUS, "budget: { turn: { calls: 1 } }");

    assertThat(session.complete("Go.")).isEqualTo("Done.");
    var card = limited.park("Go.");

    assertThat(three.lastPrompt().userTexts().getLast())
        .containsSubsequence("# Handoff", "do not redo", first, second);
    assertThat(reeve.tracker().effects(first)).isOne();
    assertThat(thrifty.steps()).containsExactly(0);
    card.approve();
    assertThat(limited.awaitAnswer(1)).isEqualTo("Done.");
    assertThat(thrifty.steps()).containsExactly(0, 1);
  }

  @Test
  void itTakesOverFromAnotherHarnessWithAHandoff(Reeve reeve) {
    String title = unique("filed");
    Reply limit = Reply.codexLimit(Instant.now().plusSeconds(3_600));
    Script one = reeve.provider().script(calls(fileIssue(title)), limit);
    Script two = reeve.provider().script(_ -> say("Done."));
    Session session =
        example(reeve, "native:chat/" + one.name() + " > " + runtime(two), AUTONOMOUS);

    assertThat(session.complete("Go.")).isEqualTo("Done.");

    assertThat(two.prompts()).hasSize(1);
    assertThat(two.lastPrompt().userTexts().getLast()).containsSubsequence("do not redo", title);
  }

  private static List<ProcessHandle> processes(Reeve reeve, Session session) {
    return Proc.workingIn(reeve.home().resolve("sessions", session.id(), "runner"));
  }
}
