package dev.reeve.e2e.control;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Call.readFile;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("control")
@ExtendWith(SharedReeve.class)
class SpendingTest {
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final int SESSIONS = 20;

  /** Each call takes 110 tokens and costs $0.0003, so each limit is worth 30 calls. */
  @ParameterizedTest
  @CsvSource({"calls: 30, 0", "tokens: 3300, 20", "usd: 0.009, 20"})
  void twentySessionsOnOneBudgetStayWithinItAndShareOneCard(String limit, int excess, Reeve reeve) {
    Wait.pastANearMidnight();
    Script script =
        reeve.provider().named(SharedReeve.PRICED_MODEL, _ -> calls(fileIssue(unique("issue"))));
    String role =
        reeve.role(
            "chat", script, "profile: autonomous", "budget: { day: { %s } }".formatted(limit));
    List<Session> sessions = Size.copies(SESSIONS, SESSIONS, () -> reeve.session(role));

    sessions.parallelStream().forEach(session -> session.send("Go on for ever."));

    List<Card> cards = sessions.stream().map(session -> session.awaitCard(1)).distinct().toList();
    assertThat(cards).hasSize(1);
    assertThat(script.prompts().size()).isBetween(30, 30 + excess);
    cards.getFirst().decide(Map.of("decision", "deny", "version", SESSIONS)).expect(200);
    assertThat(sessions)
        .allMatch(
            session -> session.await("turn.ended", 1).text("errorCode").equals("budget_exhausted"));
    assertThat(reeve.api().get("/usage").expect(200).list("items"))
        .filteredOn(row -> row.text("name").equals(role))
        .singleElement()
        .matches(row -> row.number("microUsd") == 300L * script.prompts().size());
  }

  @Test
  void timeParkedIsNoWorkingTime(Reeve reeve) throws InterruptedException {
    Script script = reeve.provider().script(calls(fileIssue(unique("issue"))), say("Done."));
    Session session = reeve.session(script, "profile: manual");
    long began = System.nanoTime();

    Card card = session.park("File it.");
    Thread.sleep(SECOND);
    card.approve();

    long worked = session.await("turn.ended", 1).number("usage/workMillis");
    assertThat(Duration.ofMillis(worked))
        .isPositive()
        .isLessThanOrEqualTo(Duration.ofNanos(System.nanoTime() - began).minus(SECOND));
  }

  @Test
  void aToolsTimeIsWorkingTime(Reeve reeve) throws InterruptedException {
    String slow = unique("slow");
    Hold work = reeve.tracker().hold(slow);
    Script script = reeve.provider().script(calls(fileIssue(slow)), say("Done."));
    Session session =
        reeve.session(script, "profile: autonomous", "budget: { turn: { time: 1s } }");

    session.send("File it.");
    // A slow machine spends the second sooner.
    Wait.until(
        "the tool runs",
        () -> reeve.tracker().effects(slow) > 0 || session.show().has("approvalId"));
    Thread.sleep(SECOND);
    work.release();

    Card more = session.awaitCard(1);
    assertThat(more.show().text("subject")).contains("1s of work");
    // The tool's time is in no model answer yet, and the park must not forget it.
    more.decide(Map.of("decision", "deny")).expect(200);
    assertThat(session.await("turn.ended", 1).text("error")).contains("1s of work");
    assertThat(script.steps()).doesNotContain(1);
  }

  @Test
  void anAgentThatRepeatsOneFailingCallIsParked(Reeve reeve) {
    Script script = reeve.provider().script(_ -> calls(readFile("missing.txt")));
    Session session = reeve.session(script);

    Card stuck = session.park("Read it.");
    assertThat(stuck.show().text("subject")).contains("read_file 5 times in a row", "missing.txt");
    assertThat(script.prompts()).hasSize(5);

    stuck.approve();
    session.awaitCard(2).decide(Map.of("decision", "deny")).expect(200);
    assertThat(session.await("turn.ended", 1).text("errorCode")).isEqualTo("repeating");
    assertThat(script.prompts()).hasSize(10);
  }

  @Test
  void aFailingCallWithOtherWorkBetweenIsNoLoop(Reeve reeve) {
    Script script =
        reeve
            .provider()
            .script(prompt ->
                prompt.step() == 7
                    ? say("Done.")
                    : calls(fileIssue(unique("try")), readFile("missing.txt")));

    assertThat(reeve.session(script, "profile: autonomous").complete("Try.")).isEqualTo("Done.");
  }

  @Test
  void aPauseHoldsRunningAndNewTurnsAndResumeReleasesThem(Reeve reeve) {
    Wait.pastANearMidnight();
    String title = unique("held");
    var answering = new Hold();
    Session running =
        reeve.session(
            reeve.provider().script(calls(fileIssue(title)).heldBy(answering), say("Done.")),
            "profile: autonomous");
    Script unasked = reeve.provider().script(say("Hello."));
    Session later = reeve.session(unasked);
    running.send("File it.");
    answering.awaitArrival();

    reeve.run("pause").expect(0);
    try {
      answering.release();
      Json waiting = later.ask("Hi.");
      Wait.until("the turn is held", () -> running.show().has("waitingReason"));

      assertThat(waiting.text("status")).isEqualTo("waiting");
      assertThat(waiting.text("waitingReason")).contains("reeve resume");
      assertThat(unasked.prompts()).isEmpty();
      assertThat(reeve.tracker().effects(title)).isZero();
    } finally {
      reeve.run("resume").expect(0);
    }

    assertThat(running.awaitAnswer(1)).isEqualTo("Done.");
    assertThat(later.awaitAnswer(1)).isEqualTo("Hello.");
    assertThat(reeve.tracker().effects(title)).isOne();
    assertThat(reeve.run("usage", "--by", "session").expect(0))
        .contains(running.id(), "unknown", "total");
  }
}
