package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("core")
@ExtendWith(SharedReeve.class)
class BudgetTest {
  /** Each call takes 110 tokens and costs $0.0003. */
  @ParameterizedTest
  @CsvSource({
    "turn, calls: 3, 3 model calls",
    "turn, tokens: 300, 300 tokens",
    "turn, usd: 0.0008, $0.0008",
    "day, calls: 3, 3 model calls",
    "day, tokens: 300, 300 tokens",
    "day, usd: 0.0008, $0.0008"
  })
  void aModelThatNeverFinishesIsStoppedAtTheLimit(
      String period, String limit, String words, Reeve reeve) {
    Script script =
        reeve.provider().named(SharedReeve.PRICED_MODEL, _ -> calls(fileIssue(unique("issue"))));
    Session session =
        reeve.session(
            script, "profile: autonomous", "budget: { %s: { %s } }".formatted(period, limit));

    Json failure = session.fail("Go on for ever.");

    assertThat(failure.text("errorCode")).isEqualTo("budget_exhausted");
    assertThat(failure.text("error")).contains(words, "budget." + period);
    assertThat(script.prompts()).hasSize(3);
  }

  @Test
  void aTurnsBudgetHoldsAcrossAParkAndStartsAfreshWithTheNextTurn(Reeve reeve) {
    Script script = reeve.provider().script(calls(fileIssue(unique("issue"))), say("Done."));
    Session session = reeve.session(script, "profile: manual", "budget: { turn: { calls: 1 } }");

    session.park("File it.").approve();

    assertThat(session.await("turn.ended", 1).text("errorCode")).isEqualTo("budget_exhausted");
    assertThat(session.complete("Go on.")).isEqualTo("Done.");
  }

  @Test
  void sessionsThatRaceShareTheirRolesDailyCallsExactly(Reeve reeve) {
    int limit = Size.of(4, 30);
    Script script = reeve.provider().script(say("Hello."));
    String role = reeve.role("chat", script, "budget: { day: { calls: %d } }".formatted(limit));
    List<Session> sessions = Size.copies(8, 60, () -> reeve.session(role));

    sessions.forEach(session -> session.send("Hi."));

    assertThat(sessions)
        .filteredOn(session -> session.await("turn.ended", 1).text("status").equals("completed"))
        .hasSize(limit);
    assertThat(script.prompts()).hasSize(limit);
  }

  @ParameterizedTest
  @ValueSource(strings = {"chat", "responses", "claude"})
  void theCostFollowsTheConfiguredPricesAndAddsUpInTheSession(String provider, Reeve reeve) {
    Script script =
        reeve.provider().named(SharedReeve.PRICED_MODEL, _ -> say("Hello.").using(1_000, 50, 300));
    Session session = reeve.session(reeve.role(provider, script));

    Json usage = session.ask("Hi.").at("usage");
    session.complete("Again.");

    assertThat(usage)
        .isEqualTo(
            Json.parse(
                """
        {"calls": 1, "inputTokens": 1000, "outputTokens": 50, "cacheReadTokens": 300,
         "cacheWriteTokens": 0, "microUsd": 2800, "unpricedCalls": 0}
        """));
    assertThat(session.show().number("usage/microUsd")).isEqualTo(5_600);
  }

  @Test
  void aCallWithoutAPriceIsNotReportedAsFree(Reeve reeve) {
    Json result = reeve.session(reeve.provider().script(say("Hello."))).ask("Hi.");

    assertThat(result.number("usage/unpricedCalls")).isOne();
  }
}
