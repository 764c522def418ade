package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.Sleeper;
import dev.reeve.stack.fixture.TestServers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * An API process and two workers share three servers. The first worker is frozen in the middle of
 * its turns, the second takes them over, and the first is thawed. Their provider keys differ, so
 * the model knows which one calls.
 */
@Tag("core")
class FrozenWorkerTest {
  private static final String FIRST_KEY = "dummy-key-of-the-first-worker";
  private static final String SECOND_KEY = "dummy-key-of-the-second-worker";

  @AutoClose private final Reeve reeve = new Reeve();
  private final List<Script> scripts = new ArrayList<>();

  @Test
  void aThawedWorkerWritesNothingAndStartsNothingAndTheTakeoverKillsItsJail() {
    TestServers servers = TestServers.shared();
    reeve.configure(
        """
        servers: { postgres: "%s", redis: "%s", temporal: "%s" }
        timing: { sweep: 500ms }
        """
            .formatted(servers.newDatabase(), servers.redisUrl(), servers.temporalAddress()));
    reeve.up("--only", "api");
    Command first = worker(FIRST_KEY);

    var staleAnswer = new Hold();
    var successor = new Hold();
    Hold mcpResult = reeve.tracker().hold("cut off");
    var sleeper = new Sleeper();
    Reply stale = calls(fileIssue("stale")).heldBy(staleAnswer);
    Session inModel = start(prompt -> prompt.key().equals(FIRST_KEY) ? stale : say("Done."));
    Session inMcp =
        start(prompt ->
            prompt.step() == 0 ? calls(fileIssue("cut off"), fileIssue("behind")) : say("Done."));
    Session inShell =
        start(prompt -> prompt.step() == 0 ? calls(shell(sleeper.command())) : say("Done."));
    Session stillRunning =
        start(prompt -> prompt.key().equals(FIRST_KEY) ? stale : say("Done.").heldBy(successor));
    List<Session> sessions = List.of(inModel, inMcp, inShell, stillRunning);
    sessions.forEach(session -> session.await("message.received", 1));
    until(
        "every model is called",
        () -> scripts.stream().noneMatch(script -> script.prompts().isEmpty()));
    mcpResult.awaitArrival();
    sleeper.awaitRunning();

    reeve.machine().freeze(first.process());
    assertThat(sleeper.isRunning()).isTrue();
    Command second = worker(SECOND_KEY);
    long callsBeforeFreeze = callsWith(FIRST_KEY);
    staleAnswer.release();
    mcpResult.release();

    List.of(inModel, inMcp, inShell).forEach(session -> session.awaitAnswer(1));
    successor.awaitArrival();
    stillRunning.await("notice", 1);
    sleeper.awaitGone();
    List<List<Json>> journals = sessions.stream().map(Session::journal).toList();

    reeve.machine().thaw(first.process());
    awaitATurnServedWith(FIRST_KEY);

    assertThat(sessions.stream().map(Session::journal)).isEqualTo(journals);
    successor.release();
    assertThat(stillRunning.awaitAnswer(1)).isEqualTo("Done.");
    Stream.of(first, second).forEach(Command::close);
    assertThat(sessions.stream().limit(3).map(Session::journal)).isEqualTo(journals.subList(0, 3));
    assertThat(callsWith(FIRST_KEY)).isEqualTo(callsBeforeFreeze);
    assertThat(Stream.of("stale", "cut off", "behind").map(reeve.tracker()::effects))
        .containsExactly(0, 1, 1);
    assertThat(inMcp.texts("action.finished", "status")).containsExactly("unknown", "ok");
  }

  private Command worker(String key) {
    reeve.machine().environment().put(Reeve.KEY_VARIABLE, key);
    return reeve.up("--only", "worker");
  }

  private Session start(Function<Prompt, Reply> replies) {
    Script script = reeve.provider().script(replies);
    scripts.add(script);
    Session session = reeve.session(script, "profile: autonomous");
    session.send("Go.");
    return session;
  }

  private long callsWith(String key) {
    return scripts.stream()
        .flatMap(script -> script.prompts().stream())
        .filter(prompt -> prompt.key().equals(key))
        .count();
  }

  /** A worker that serves new turns has had its chance to go on with old ones. */
  private void awaitATurnServedWith(String key) {
    String role = reeve.role("chat", reeve.provider().script(prompt -> say(prompt.key())));
    until(
        "the thawed worker serves a turn", () -> reeve.session(role).complete("Who?").equals(key));
  }
}
