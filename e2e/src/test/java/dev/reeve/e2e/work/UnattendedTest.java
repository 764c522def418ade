package dev.reeve.e2e.work;

import static dev.reeve.e2e.outside.Call.writeFile;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Leaving a turn to itself, and coming back to it. */
@Tag("work")
@ExtendWith(SharedReeve.class)
class UnattendedTest {
  /** A shell's background jobs, and so perhaps these tests, ignore the signals otherwise. */
  private static final List<String> WITH_SIGNALS = List.of("env", "--default-signal=INT,HUP");

  private final Hold hold = new Hold();

  @Test
  void aDetachedRunWorksApartAndAttachAsksItsCard(Reeve reeve) throws IOException {
    Path project = UserRepository.create(reeve).path();
    Script script = reeve.provider().script(calls(writeFile("fix.txt", "x")), say("Written."));
    Session session = reeve.session(script, "profile: manual");

    Json started = detach(reeve, session, project, "--json").json();
    assertThat(started.text("sessionId")).isEqualTo(session.id());
    assertThat(session.show().text("worktree"))
        .isEqualTo(started.text("worktree"))
        .isEqualTo("true");
    session.awaitCard(1);
    Command attach = reeve.start("sessions", "attach", session.id());
    attach.awaitOutput("Approve\\?");
    attach.type("o");

    assertThat(attach.finish().expect(0))
        .containsSubsequence("> Write it.", "fix.txt", "Written.", "Files changed", "Cost:");
    assertThat(project.resolve("fix.txt")).doesNotExist();
  }

  @Test
  void outsideARepositoryItWorksInPlaceAndAttachShowsOnlyTheLastTurn(Reeve reeve) {
    Session session = reeve.session(reeve.provider().script(say("First."), say("Second.")));

    assertThat(detach(reeve, session, reeve.machine().newDirectory(), "--").expect(0))
        .contains("the directory itself", "reeve sessions attach " + session.id());
    session.awaitAnswer(1);
    session.complete("Again.");

    assertThat(reeve.run("sessions", "attach", session.id()).expect(0))
        .containsSubsequence("Role", "> Again.", "Second.")
        .doesNotContain("First.", "Write it.");
  }

  @Test
  void aHangUpLeavesTheTurnRunning(Reeve reeve) {
    Session session = heldSession(reeve);
    Command run = attach(reeve, session, WITH_SIGNALS);
    run.awaitOutput("Role");

    reeve.machine().signal("HUP", run.process());

    assertThat(run.finish().err()).contains("reeve sessions attach " + session.id());
    hold.release();
    assertThat(session.awaitAnswer(1)).isEqualTo("Slowly done.");
  }

  @Test
  void soDoesAnOutputThatNobodyReads(Reeve reeve) {
    Session session = heldSession(reeve);

    Command run = attach(reeve, session, List.of("/bin/sh", "-c", "\"$@\" | true", "sh"));

    assertThat(run.finish().err()).contains("The turn goes on");
    hold.release();
    assertThat(session.awaitAnswer(1)).isEqualTo("Slowly done.");
  }

  @Test
  void ctrlCStopsTheTurn(Reeve reeve) {
    Session session = reeve.session(reeve.provider().script(say("Never said.").heldBy(hold)));
    Command run =
        reeve.startUnder(
            WITH_SIGNALS,
            "run",
            "--dir=" + reeve.machine().newDirectory(),
            "--role=" + session.role(),
            "--session=" + session.id(),
            "Go.");
    run.awaitOutput("Role");

    reeve.machine().signal("INT", run.process());

    assertThat(run.finish().expect(1)).contains("The turn was stopped.");
    session.awaitStopped(1);
  }

  private Session heldSession(Reeve reeve) {
    Session session = reeve.session(reeve.provider().script(say("Slowly done.").heldBy(hold)));
    session.send("Take your time.");
    hold.awaitArrival();
    return session;
  }

  private static Command attach(Reeve reeve, Session session, List<String> wrapper) {
    return reeve.startUnder(wrapper, "sessions", "attach", session.id());
  }

  private static Command.Exit detach(Reeve reeve, Session session, Path project, String option) {
    return reeve.run(
        "run",
        "--detach",
        "--dir=" + project,
        "--role=" + session.role(),
        "--session=" + session.id(),
        option,
        "Write it.");
  }
}
