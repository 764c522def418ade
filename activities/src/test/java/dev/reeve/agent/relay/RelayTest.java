package dev.reeve.agent.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.ConfigFile;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.ScriptedServer;
import dev.reeve.record.journal.ToolCall;
import dev.reeve.resource.login.Subscriptions;
import dev.reeve.resource.model.ModelAnswer;
import dev.reeve.resource.model.ModelFailure;
import dev.reeve.resource.model.Models;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** JSON is written here with single quotes. */
@Tag("harnesses")
class RelayTest {
  private static final String KEY = "sk-scripted-0123456789";
  private static final String BODY = "{'model':'claude-haiku-5-5','messages':['né 🙂 hush']}";
  private static final String[] MESSAGE = {
    "{'type':'message_start','message':{'usage':{'input_tokens':1000}}}",
    "{'type':'content_block_start','index':0,'content_block':{'type':'text','text':'Hi "
        + KEY
        + "'}}",
    "{'type':'content_block_start','index':1,'content_block':{'type':'tool_use','id':'t','name':'Bash'}}",
    "{'type':'content_block_delta','index':1,'delta':{'partial_json':'{}'}}",
    "{'type':'content_block_stop','index':1}",
    "{'type':'message_delta','delta':{'stop_reason':'tool_use'},'usage':{'output_tokens':10}}",
    "{'type':'message_stop'}"
  };

  private final ScriptedServer provider = new ScriptedServer();
  private final Http http = new Http(Map.of());
  private final ByteArrayOutputStream seen = new ByteArrayOutputStream();
  private final List<ModelAnswer> answers = new ArrayList<>();
  private final List<ModelFailure> failures = new ArrayList<>();
  private String seenWhenAnswered = "";
  private int status;

  @TempDir private Path home;

  @AfterEach
  void tearDown() throws IOException {
    http.close();
    provider.close();
  }

  @Test
  void theKeyGoesOutAndNeverComesBackAndACallEndsOnlyOnceItIsRecorded() throws IOException {
    streams(MESSAGE);

    post(recording("anthropic"), "/v1/messages?beta=true", BODY);

    ScriptedServer.Request sent = provider.requests.getLast();
    assertThat(sent.line()).startsWith("POST /base/v1/messages?beta=true ");
    assertThat(sent.body()).isEqualTo(quoted(BODY).replace("hush", "***"));
    assertThat(sent.headers())
        .containsEntry("x-api-key", KEY)
        .containsEntry("anthropic-beta", "b")
        .doesNotContainKeys("authorization", "cookie");
    assertThat(seenWhenAnswered).isEmpty();
    assertThat(seen.toString(UTF_8))
        .contains("Hi [key]", "event: message_stop\n")
        .doesNotContain(KEY);
    ModelAnswer answer = answers.getFirst();
    assertThat(answer.message().toolCalls()).containsExactly(new ToolCall("t", "Bash", "{}"));
    assertThat(List.of(answer.usage().tokens(), answer.usage().unpricedCalls()))
        .as("priced as the model that was asked, not the runtime's")
        .containsExactly(1010L, 0L);
  }

  @Test
  void aCallThatWasNotRecordedNeverReachesTheCli() throws IOException {
    streams(MESSAGE);
    Relay relay =
        relay(
            "anthropic",
            call -> {
              var _ = call.forward(_ -> {});
              throw new IllegalStateException("fenced");
            });

    post(relay, "/v1/messages", BODY);

    assertThat(seen.toString(UTF_8))
        .contains("invalid_request_error")
        .doesNotContain("content_block");
  }

  @Test
  void aBrokenStreamIsMeteredAndItsFinishedCallIsDropped() throws IOException {
    streams(Stream.of(MESSAGE).limit(5).toArray(String[]::new));

    post(recording("anthropic"), "/v1/messages", BODY);

    assertThat(failures.getFirst().spent().inputTokens()).isEqualTo(1000);
    assertThat(seen.toString(UTF_8))
        .contains("invalid_request_error")
        .doesNotContain("content_block");
  }

  @Test
  void codexsNamespacedAndFreeformCallsAreRead() throws IOException {
    streams(
        "{'type':'response.output_item.done','item':{'type':'function_call','call_id':'a',"
            + "'namespace':'mcp__x','name':'t','arguments':'{}'}}",
        "{'type':'response.output_item.done','item':{'type':'custom_tool_call','call_id':'b',"
            + "'name':'apply_patch','input':'P'}}",
        "{'type':'response.completed','response':{'status':'completed'}}");

    post(recording("openai-chat"), "/v1/responses", BODY);

    assertThat(seenWhenAnswered).isEmpty();
    assertThat(provider.requests.getLast().headers())
        .containsEntry("authorization", "Bearer " + KEY);
    assertThat(answers.getFirst().message().toolCalls())
        .containsExactly(
            new ToolCall("a", "mcp__x__t", "{}"),
            new ToolCall("b", "apply_patch", quoted("{'input':'P'}")));
  }

  @Test
  void aLimitTellsTheTurnItsResetAndTheCliNothingToRetry() throws IOException {
    Instant reset = Instant.ofEpochSecond(Instant.now().getEpochSecond() + 7200);
    provider.script =
        request ->
            request.reply(
                429,
                "application/json",
                quoted("{'error':{'message':'No more for " + KEY + "'}}"),
                "anthropic-ratelimit-unified-status: rejected",
                "anthropic-ratelimit-unified-reset: " + reset.getEpochSecond());

    post(recording("anthropic"), "/v1/messages", BODY);

    assertThat(failures.getFirst().usageLimit()).isTrue();
    assertThat(failures.getFirst().resetsAt()).contains(reset);
    assertThat(status).isEqualTo(400);
    assertThat(seen.toString(UTF_8)).contains("No more for [key]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/v1/files {}",
        "/v1/responses {}",
        "/v1/messages/../files {}",
        "/v1/messages?to=x {}",
        "/v1/messages [",
        "/v1/messages {'tools':[],'tools':[]}",
        "/v1/messages {'tools':[{'type':'web_fetch_20250910'}]}",
        "/v1/messages {'mcp_servers':[]}",
        "/v1/messages {'messages':[{'content':[{'source':{'type':'url','url':'http://a.invalid'}}]}]}"
      })
  void onlyAPlainModelCallGoesOut(String request) throws IOException {
    String[] parts = request.split(" ", 2);

    post(recording("anthropic"), parts[0], parts[1]);

    assertThat(status).isIn(400, 404);
    assertThat(provider.requests).isEmpty();
  }

  @Test
  void anAddressInAToolsOwnArgumentsIsJustText() throws IOException {
    streams(MESSAGE);

    post(
        recording("anthropic"),
        "/v1/messages",
        "{'tools':[{'input_schema':{'url':'a','tools':[{'type':'x'}]}}],"
            + "'messages':[{'content':[{'type':'tool_use','input':{'url':'http://a.invalid'}}]}]}");

    assertThat(answers).hasSize(1);
  }

  @Test
  void anAnswerIsRecordedThoughTheCliHasGone() throws IOException {
    streams(MESSAGE);

    Relay relay = recording("anthropic");
    Relay.Responder gone =
        (_, _) -> {
          throw new IOException("Broken pipe");
        };

    assertThatIOException()
        .isThrownBy(() ->
            relay.serve("POST", "/v1/messages", Map.of(), quoted(BODY).getBytes(UTF_8), gone));

    assertThat(answers).hasSize(1);
  }

  private Relay relay(String api, Relay.Handler handler) throws IOException {
    String yaml =
        "providers: { p: { api: %s, base-url: '%s', api-key-env: KEY } }"
            .formatted(api, provider.url("/base"));
    Path file = home.resolve("reeve.yaml");
    Config config = ConfigFile.load(Files.writeString(file, yaml));
    var models = new Models(config, Map.of("KEY", KEY), http, new Subscriptions(home, Map.of()));
    return new Relay(
        models.endpoint(new RuntimeChain.Link("opencode", "p", "unlisted")),
        text -> text.replace("hush", "***"),
        event -> event,
        handler);
  }

  private Relay recording(String api) throws IOException {
    return relay(api, this::record);
  }

  private void record(RelayedCall call) throws ModelFailure, InterruptedException {
    try {
      answers.add(call.forward(_ -> {}));
      seenWhenAnswered = seen.toString(UTF_8);
    } catch (ModelFailure failure) {
      failures.add(failure);
      throw failure;
    }
  }

  private void post(Relay relay, String target, String body) throws IOException {
    relay.serve(
        "POST",
        target,
        Map.of("Authorization", "Bearer placeholder", "Cookie", "c", "Anthropic-Beta", "b"),
        quoted(body).getBytes(UTF_8),
        (code, _) -> {
          status = code;
          return seen;
        });
  }

  private void streams(String... events) {
    provider.script =
        request -> request.stream(Stream.of(events).map(RelayTest::quoted).toArray(String[]::new));
  }

  private static String quoted(String text) {
    return text.replace('\'', '"');
  }
}
