package dev.reeve.resource.model;

import static dev.reeve.resource.model.ScriptedProvider.HELLO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.config.Config;
import dev.reeve.record.journal.Usage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a provider bills for is counted, wherever it reports it. */
class BillingTest {
  private final ScriptedProvider provider = new ScriptedProvider();

  @AfterEach
  void close() throws Exception {
    provider.close();
  }

  @ParameterizedTest
  @CsvSource({"schema_enforcement_failed, TRANSIENT", "refusal, REJECTED"})
  void anAnswerThatMustBeDiscardedIsStillPaidFor(String reason, ModelFailure.Kind kind) {
    claudeAnswers("{'input_tokens':100}", reason);

    var failure = provider.failure(provider.anthropic("sonnet"));

    assertThat(failure.kind()).isEqualTo(kind);
    assertThat(failure.spent()).isEqualTo(new Usage(1, 100, 10, 0, 0, 200 + 100, 0));
  }

  @Test
  void anHourInTheCacheCostsTwiceTheInput() throws Exception {
    claudeAnswers(
        "{'cache_creation_input_tokens':300,'cache_creation':{'ephemeral_1h_input_tokens':100}}",
        "end_turn");

    assertThat(provider.ask(provider.anthropic("sonnet"), HELLO).usage())
        .isEqualTo(new Usage(1, 0, 10, 0, 300, 100 + 500 + 400, 0));
  }

  @Test
  void reasoningThatOnlyTheTotalHoldsCountsAsOutput() throws Exception {
    provider.streams(
        """
        {'choices':[{'delta':{'content':'Hi'},'finish_reason':'stop','usage':
        {'prompt_tokens':32,'cached_tokens':2,'completion_tokens':9,'total_tokens':135}}]}\
        """);

    assertThat(provider.ask(provider.chat("grok"), HELLO).usage())
        .isEqualTo(new Usage(1, 30, 103, 2, 0, 0, 1));
  }

  @Test
  void openRouterMayGiveTheUpstreamCostInTwoParts() throws Exception {
    provider.streams(
        """
        {'choices':[{'delta':{'content':'Hi'},'finish_reason':'stop'}],'usage':
        {'cost':0.001,'is_byok':true,'cost_details':{'upstream_inference_cost':null,
        'upstream_inference_prompt_cost':0.02,'upstream_inference_completions_cost':0.3}}}\
        """);

    assertThat(provider.ask(openRouter(), HELLO).usage().microUsd()).isEqualTo(321_000);
  }

  @Test
  void aMalformedAnswerThatPassesForAStopIsAskedForAgain() {
    provider.streams(
        "{'choices':[{'finish_reason':'stop','native_finish_reason':'MALFORMED_RESPONSE'}]}");

    assertThat(provider.failure(openRouter()).kind()).isEqualTo(ModelFailure.Kind.TRANSIENT);
  }

  private Model openRouter() {
    return provider.open("openrouter", Config.Api.OPENAI_CHAT, "/v1", "google/gemini");
  }

  private void claudeAnswers(String usage, String stopReason) {
    provider.streams(
        "{'type':'message_start','message':{'usage':" + usage + "}}",
        "{'type':'message_delta','delta':{'stop_reason':'%s'},'usage':{'output_tokens':10}}"
            .formatted(stopReason),
        "{'type':'message_stop'}");
  }
}
