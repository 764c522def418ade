package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.util.Map;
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
    "session, calls: 3, 3 model calls",
    "role, tokens: 300, 300 tokens",
    "day, calls: 3, 3 model calls",
    "day, tokens: 300, 300 tokens",
    "day, usd: 0.0008, $0.0008"
  })
  void aModelThatNeverFinishesAsksForMoreAtTheLimit(
      String period, String limit, String words, Reeve reeve) {
    Wait.pastANearMidnight();
    Script script =
        reeve.provider().named(SharedReeve.PRICED_MODEL, _ -> calls(fileIssue(unique("issue"))));
    Session session =
        reeve.session(
            script, "profile: autonomous", "budget: { %s: { %s } }".formatted(period, limit));

    Card first = session.park("Go on for ever.");
    assertThat(first.show().text("subject")).contains("Allow as much again: " + words);
    assertThat(script.prompts()).hasSize(3);

    first.approve();
    session.awaitCard(2).decide(Map.of("decision", "deny")).expect(200);

    Json failure = session.await("turn.ended", 1);

    assertThat(failure.text("errorCode")).isEqualTo("budget_exhausted");
    assertThat(failure.text("error")).contains("budget." + period);
    assertThat(script.prompts()).hasSize(6);
  }

  @Test
  void aTurnsBudgetHoldsAcrossAParkAndStartsAfreshWithTheNextTurn(Reeve reeve) {
    Script script = reeve.provider().script(calls(fileIssue(unique("issue"))), say("Done."));
    Session session = reeve.session(script, "profile: manual", "budget: { turn: { calls: 1 } }");

    session.park("File it.").approve();
    session.awaitCard(2).decide(Map.of("decision", "deny")).expect(200);

    assertThat(session.await("turn.ended", 1).text("errorCode")).isEqualTo("budget_exhausted");
    assertThat(session.complete("Go on.")).isEqualTo("Done.");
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
                 "cacheWriteTokens": 0, "microUsd": 2800, "unpricedCalls": 0, "workMillis": %d}
                """
                    .formatted(usage.number("workMillis"))));
    assertThat(session.show().number("usage/microUsd")).isEqualTo(5_600);
  }

  @Test
  void aCallWithoutAPriceIsNotReportedAsFree(Reeve reeve) {
    Json result = reeve.session(reeve.provider().script(say("Hello."))).ask("Hi.");

    assertThat(result.number("usage/unpricedCalls")).isOne();
  }
}
