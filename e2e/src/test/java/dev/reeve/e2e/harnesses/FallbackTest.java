package dev.reeve.e2e.harnesses;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static java.time.temporal.ChronoUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("harnesses")
@ExtendWith(SharedReeve.class)
class FallbackTest {
  private final Instant inAnHour = Instant.now().plusSeconds(3_600).truncatedTo(SECONDS);

  @Test
  void aSuccessorIsToldWhatIsDoneAndWhatIsUnknown(Reeve reeve) {
    String done = unique("done");
    String lost = unique("lost");
    reeve.tracker().hangUpOn(lost);
    Script first =
        reeve
            .provider()
            .script(calls(fileIssue(done), fileIssue(lost)), Reply.claudeLimit(inAnHour));
    Script second = reeve.provider().script(_ -> say("Done."));
    Session session = reeve.session(role(reeve, runtime("claude", first), runtime("chat", second)));

    assertThat(session.complete("File both.")).isEqualTo("Done.");

    assertThat(second.lastPrompt().userTexts().getLast())
        .containsSubsequence(
            "# Handoff", "do not redo", done, "Outcome unknown", lost, "The task", "File both.");
    assertThat(session.texts("runtime.switched", "to")).containsExactly(runtime("chat", second));
    assertThat(breaker(reeve, runtime("claude", first)).text("openUntil"))
        .isEqualTo(inAnHour.toString());
    assertThat(breaker(reeve, runtime("chat", second)).node().get("openUntil").isNull()).isTrue();
  }

  @Test
  void aRuntimeThatRejectsTheKeyIsPassedOverAndTheTurnFailsOnlyWithTheLast(Reeve reeve) {
    Script first = reeve.provider().script(_ -> Reply.error(401, "Bad key."));
    Script second = reeve.provider().script(say("Hello."));
    Session session =
        reeve.session(role(reeve, runtime("chat", first), runtime("responses", second)));

    assertThat(session.complete("Hi.")).isEqualTo("Hello.");

    Script third = reeve.provider().script(_ -> Reply.error(404, "No such model."));
    Json failure =
        reeve.session(role(reeve, runtime("chat", first), runtime("chat", third))).fail("Hi.");
    assertThat(failure.text("error")).contains("Bad key", "No such model");
  }

  @Test
  void whenAllAreLimitedTurnsSleepUntilTheEarliestResetAndOneProbes(Reeve reeve) {
    List<Instant> resets = new CopyOnWriteArrayList<>();
    List<Instant> probes = new CopyOnWriteArrayList<>();
    var rested = new AtomicBoolean();
    var probe = new Hold();
    Script distant = reeve.provider().script(_ -> Reply.codexLimit(inAnHour));
    // On a slow machine a reset can pass before the turn rests, so the limit is renewed until then.
    Script near =
        reeve
            .provider()
            .script(_ -> {
              if (rested.get()) {
                probes.add(Instant.now());
                return say("Back.").heldBy(probe);
              }
              resets.add(Instant.now().plusSeconds(2).truncatedTo(SECONDS));
              return Reply.claudeLimit(resets.getLast());
            });
    String role = role(reeve, runtime("responses", distant), runtime("claude", near));

    Json waiting = reeve.session(role).ask("Hi.");
    rested.set(true);
    List<Session> others = Size.copies(3, 20, () -> reeve.session(role));
    others.forEach(session -> session.send("Hi."));
    probe.awaitArrival();
    others.forEach(session -> session.await("turn.started", 1));

    assertThat(waiting.text("status")).isEqualTo("waiting");
    assertThat(Instant.parse(waiting.text("waitingUntil"))).isIn(resets);
    assertThat(probes).singleElement().matches(time -> !time.isBefore(resets.getLast()));
    probe.release();
    assertThat(others).allMatch(session -> session.awaitAnswer(1).equals("Back."));
    assertThat(distant.prompts()).hasSize(1);
  }

  @Test
  void aLimitInWordsIsShownAndAResetWakesTheTurn(Reeve reeve) {
    var limited = new AtomicBoolean(true);
    Script script =
        reeve
            .provider()
            .script(_ ->
                limited.get()
                    ? Reply.error(429, "Usage limit reached. It will reset in 2 hours 5 minutes.")
                    : say("Back."));
    Session session = reeve.session(script);

    Instant until = Instant.parse(session.ask("Hi.").text("waitingUntil"));

    assertThat(until).isBetween(inAnHour.plusSeconds(3_900), Instant.now().plusSeconds(7_500));
    assertThat(session.await("turn.resting", 1).text("reason")).contains("Usage limit reached");
    assertThat(reeve.run("runtimes").expect(0)).containsPattern(script.name() + " +open");
    limited.set(false);
    reeve.run("runtimes", "reset", runtime("chat", script)).expect(0);
    assertThat(session.awaitAnswer(1)).isEqualTo("Back.");
    assertThat(script.prompts()).hasSize(2);
  }

  @Test
  void aCallThatWaitedWhileItsRuntimeWasLimitedRunsOnceAndTheSuccessorHearsOfIt(Reeve reeve) {
    String title = unique("waited");
    Script first =
        reeve
            .provider()
            .inOrder(
                calls(Agent.CLAUDE.tracker("delete_issue", title)), Reply.claudeLimit(inAnHour));
    Script second = reeve.provider().script(_ -> say("Done."));
    Session parked =
        Agent.sessionOn(
            Agent.CLAUDE.runtime(first) + " > " + Agent.CODEX.runtime(second),
            reeve,
            "rules: [{ tool: mcp__tracker__delete_issue, effect: ask }]");
    var card = parked.park("Tidy up.");
    reeve.session(parked.role()).complete("Use up the rest.");

    card.approve();

    assertThat(parked.awaitAnswer(1)).isEqualTo("Done.");
    assertThat(reeve.tracker().effects(title)).isOne();
    assertThat(parked.events("approval.requested")).hasSize(1);
    assertThat(first.prompts()).hasSize(2);
    assertThat(second.lastPrompt().userTexts().getLast())
        .containsSubsequence("do not redo", "Done: " + title, "The task", "Tidy up.");
  }

  private static String runtime(String provider, Script script) {
    return "native:" + provider + "/" + script.name();
  }

  private static String role(Reeve reeve, String... runtimes) {
    return Agent.sessionOn(String.join(" > ", runtimes), reeve, "profile: autonomous").role();
  }

  private static Json breaker(Reeve reeve, String runtime) {
    return reeve.api().list("/runtimes").stream()
        .filter(item -> item.text("runtime").equals(runtime))
        .findFirst()
        .orElseThrow();
  }
}
