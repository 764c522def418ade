package dev.reeve.resource.model;

import static dev.reeve.resource.model.ScriptedProvider.KEY;
import static dev.reeve.resource.model.ScriptedProvider.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProviderErrorTest {
  private final ScriptedProvider provider = new ScriptedProvider();

  @AfterEach
  void close() throws Exception {
    provider.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          429 | {'error':{'code':'rate_limit_exceeded','message':'Slow down'}} | TRANSIENT | Slow down
          529 | {'error':{'type':'overloaded_error','message':'Overloaded'}} | TRANSIENT | Overloaded
          502 | upstream died | TRANSIENT | upstream died
          429 | {'error':{'code':'insufficient_quota','message':'Quota'}} | REJECTED | Add credit
          400 | {'error':{'message':'Your credit balance is too low'}} | REJECTED | Add credit
          402 | {'error':{'code':402,'message':'Insufficient credits'}} | REJECTED | Add credit
          401 | {'error':{'message':'Bad key'}} | REJECTED | Check the key in THE_KEY
          404 | {'error':'model not found'} | REJECTED | model not found
          307 | moved | REJECTED | base-url
          400 | {'error':{'code':'context_length_exceeded','message':'Long'}} | CONTEXT_OVERFLOW | Long
          400 | {'error':{'message':'prompt is too long: 9 tokens > 8'}} | CONTEXT_OVERFLOW | 9 tokens
          400 | {'message':'The maximum context length is 8'} | CONTEXT_OVERFLOW | is 8
          400 | {'error':{'message':'Failed','metadata':{'raw':'prompt is too long'}}} | CONTEXT_OVERFLOW | Failed
          400 | {'error':{'code':'1261','message':'Prompt too long'}} | CONTEXT_OVERFLOW | long
          400 | {'error':{'message':'Range of input length should be [1, 8]'}} | CONTEXT_OVERFLOW | Range
          400 | {'error':{'message':'Many','details':{'error_code':'request_json_values_limit_exceeded'}}} | CONTEXT_OVERFLOW | Many
          429 | {'error':{'message':'Request too large for m in organization o on tokens per min (TPM): Limit 8, Requested 9.'}} | CONTEXT_OVERFLOW | TPM
          429 | {'error':{'message':'Rate limit reached for m on tokens per min (TPM): Limit 8, Used 7'}} | TRANSIENT | TPM
          429 | {'error':{'code':'billing_not_active','message':'Inactive'}} | REJECTED | Add credit
          429 | {'error':{'code':'credit_balance_exhausted','message':'None left'}} | REJECTED | Add credit
          413 | too big | CONTEXT_OVERFLOW | too big
          """)
  void classifiesAStatus(int status, String body, ModelFailure.Kind kind, String words) {
    provider.server.script = request -> request.reply(status, "application/json", quoted(body));

    var failure = provider.failure(provider.chat("qwen"));

    assertThat(failure.kind()).isEqualTo(kind);
    assertThat(failure).hasMessageContaining("local/qwen").hasMessageContaining(words);
    assertThat(provider.server.requests).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          429 | {'type':'usage_limit_reached','resets_in_seconds':7200} | true | 120
          429 | {'message':'You have hit your weekly limit. Try again in 2 days 1 hour.'} | true | 2940
          400 | {'message':'You have reached your specified API usage limits.'} | true |
          429 | {'message':'Rate limit reached. Please try again in 5 minutes.'} | false | 5
          400 | {'message':'Bad tool usage_limit. Try again in 5 minutes.'} | false |
          200 | {'code':'rate_limit_exceeded','message':'Please try again in 3 minutes.'} | false | 3
          200 | {'type':'usage_limit_reached','resets_in_seconds':600} | true | 10
          """)
  void tellsAUsageLimitAndItsReset(int status, String error, boolean limit, Integer minutes) {
    provider.server.script =
        request -> request.reply(status, "application/json", quoted("{'error':" + error + "}"));
    Instant before = Instant.now();

    var failure = provider.failure(provider.chat("qwen"));

    assertThat(failure.usageLimit()).isEqualTo(limit);
    assertThat(failure.resetsAt().map(at -> (int) Duration.between(before, at).toMinutes()))
        .isEqualTo(Optional.ofNullable(minutes));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'type':'error','error':{'type':'overloaded_error','message':'Why'}} | TRANSIENT
          {'type':'error','error':{'type':'invalid_request_error','message':'Why'}} | REJECTED
          {'error':{'code':402,'message':'Why'}} | REJECTED
          {'error':{'code':'image_too_large','message':'Why'}} | REJECTED
          {'error':'Why'} | TRANSIENT
          """)
  void classifiesAnErrorInsideAStream(String event, ModelFailure.Kind kind) {
    provider.streams("{}", event);
    for (var model : List.of(provider.chat("qwen"), provider.anthropic("sonnet"))) {
      var failure = provider.failure(model);
      assertThat(failure.kind()).isEqualTo(kind);
      assertThat(failure).hasMessageContaining("Why");
    }
  }

  @Test
  void passesOnTheWaitInSecondsOrAsADate() {
    String inAnHour =
        DateTimeFormatter.ofPattern("EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
            .format(ZonedDateTime.now(ZoneOffset.UTC).plusHours(1));

    assertThat(waitAfter("1.5").retryAfter()).contains(Duration.ofMillis(1500));
    assertThat(waitAfter(inAnHour).retryAfter().orElseThrow().toMinutes()).isBetween(55L, 60L);
    assertThat(waitAfter("soon").retryAfter()).isEmpty();
  }

  @Test
  void obeysTheHeadersThatTheProvidersOwnClientsDo() {
    provider.server.script =
        request ->
            request.reply(403, "text/plain", "", "x-should-retry: true", "retry-after-ms: 250");

    var failure = provider.failure(provider.anthropic("sonnet"));

    assertThat(failure.kind()).isEqualTo(ModelFailure.Kind.TRANSIENT);
    assertThat(failure.retryAfter()).contains(Duration.ofMillis(250));
  }

  @Test
  void neverQuotesTheKey() {
    String body = "x".repeat(570) + " the key " + KEY + " is wrong";
    provider.server.script = request -> request.reply(401, "text/plain", body);

    assertThat(provider.failure(provider.chat("qwen")))
        .hasMessageContaining("[key]")
        .hasMessageNotContaining("sk-")
        .hasNoCause();
  }

  @Test
  void aWebPageMeansAWrongAddress() {
    provider.server.script = request -> request.reply(200, "text/html", "<html>");
    assertThat(provider.failure(provider.chat("qwen"))).hasMessageContaining("base-url");
  }

  @Test
  void aDroppedConnectionIsTransientAndNotResent() {
    assertThat(provider.failure(provider.chat("qwen")).kind())
        .isEqualTo(ModelFailure.Kind.TRANSIENT);
    assertThat(provider.server.requests).hasSize(1);
  }

  private ModelFailure waitAfter(String header) {
    provider.server.script =
        request -> request.reply(429, "text/plain", "", "Retry-After: " + header);
    return provider.failure(provider.chat("qwen"));
  }
}
