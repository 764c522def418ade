package dev.reeve.resource.model;

import static dev.reeve.resource.model.ScriptedProvider.HELLO;
import static dev.reeve.resource.model.ScriptedProvider.KEY;
import static dev.reeve.resource.model.ScriptedProvider.json;
import static dev.reeve.resource.model.ScriptedProvider.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.config.Config;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.ToolCall;
import dev.reeve.record.journal.Usage;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnthropicModelTest {
  private static final String START =
      """
      {'type':'message_start','message':{'usage':{'input_tokens':10,'output_tokens':1,
      'cache_read_input_tokens':1000,'cache_creation_input_tokens':100}}}\
      """;
  private static final String END = "{'type':'message_stop'}";

  private final ScriptedProvider provider = new ScriptedProvider();

  @AfterEach
  void close() throws Exception {
    provider.close();
  }

  @Test
  void groupsResultsBeforeSteeringAndMarksTheCache() throws Exception {
    provider.streams(
        START,
        "{'type':'ping'}",
        begin(0, "'type':'text','text':''"),
        delta(0, "'text':'Done.'"),
        stop("end_turn"),
        END);
    var first = new ToolCall("functions.shell:0", "shell", "{\"command\":\"ls\"}");
    var broken = new ToolCall("b", "shell", "{\"command\":");

    var answer =
        provider.ask(
            provider.anthropic("sonnet"),
            HELLO,
            new Message.User(" "),
            new Message.Assistant("\n", List.of(first, broken), null),
            new Message.ToolOutput(first, "", false),
            new Message.User("steer"),
            new Message.ToolOutput(broken, "bad", true),
            new Message.Assistant("Again.", List.of(first), null),
            new Message.ToolOutput(first, "out", false));

    assertThat(provider.sent().headers())
        .containsEntry("x-api-key", KEY)
        .containsEntry("anthropic-version", "2023-06-01")
        .doesNotContainKey("anthropic-beta");
    assertThat(provider.sent().json())
        .isEqualTo(
            json(
                """
                {'model':'claude-sonnet-5-6','stream':true,'max_tokens':128000,
                 'tools':[{'name':'shell','description':'Runs it.','input_schema':{'type':'object'},CACHE}],
                 'system':[{'type':'text','text':'Be brief.',CACHE}],
                 'messages':[
                  {'role':'user','content':[{'type':'text','text':'hello'},{'type':'text','text':'(empty)'}]},
                  {'role':'assistant','content':[
                    {'type':'tool_use','id':'functions_shell_0','name':'shell','input':{'command':'ls'}},
                    {'type':'tool_use','id':'b','name':'shell','input':{}}]},
                  {'role':'user','content':[
                    {'type':'tool_result','tool_use_id':'functions_shell_0','content':'(empty)'},
                    {'type':'tool_result','tool_use_id':'b','content':'bad','is_error':true},
                    {'type':'text','text':'steer',CACHE}]},
                  {'role':'assistant','content':[{'type':'text','text':'Again.'},
                    {'type':'tool_use','id':'call_2','name':'shell','input':{'command':'ls'}}]},
                  {'role':'user','content':[
                    {'type':'tool_result','tool_use_id':'call_2','content':'out',CACHE}]}]}\
                """
                    .replace("CACHE", "'cache_control':{'type':'ephemeral'}")));
    assertThat(answer)
        .isEqualTo(
            new ModelAnswer(
                new Message.Assistant("Done.", List.of(), null),
                new Usage(1, 10, 20, 1000, 100, 20 + 200 + 100 + 250, 0),
                false));
  }

  @ParameterizedTest
  @CsvSource({"'', /v1/messages", "/v1/, /v1/messages", "/a, /a/v1/messages"})
  void takesTheBaseAddressWithOrWithoutItsVersion(String base, String path) throws Exception {
    provider.streams(START, stop("end_turn"), END);
    provider.ask(provider.open("work", Config.Api.ANTHROPIC, base, "opus"), HELLO);
    assertThat(provider.sent().line()).isEqualTo("POST " + path + " HTTP/1.1");
  }

  @Test
  void returnsThinkingInItsPlaceAndOnlyToItsProvider() throws Exception {
    provider.streams(
        START,
        begin(0, "'type':'thinking','thinking':'','signature':''"),
        delta(0, "'thinking':'Hm.'"),
        delta(0, "'signature':'sig'"),
        begin(1, "'type':'text','text':'Looking.'"),
        begin(2, "'type':'redacted_thinking','data':'opaque'"),
        begin(3, "'type':'tool_use','id':'t1','name':'shell','input':{}"),
        stop("tool_use"),
        END);
    var thought = provider.ask(provider.anthropic("sonnet"), HELLO).message();

    provider.ask(provider.anthropic("sonnet"), HELLO, thought);
    var same = provider.sent();
    provider.ask(provider.open("other", Config.Api.ANTHROPIC, "", "sonnet"), HELLO, thought);

    assertThat(same.json().at("/messages/1/content"))
        .isEqualTo(
            json(
                """
                [{'type':'thinking','thinking':'Hm.','signature':'sig'},
                 {'type':'text','text':'Looking.'},
                 {'type':'redacted_thinking','data':'opaque'},
                 {'type':'tool_use','id':'t1','name':'shell','input':{}}]\
                """));
    assertThat(same.json().at("/thinking/block_binding/prefix_mismatch_behavior").stringValue())
        .isEqualTo("drop_block");
    assertThat(same.headers())
        .containsEntry("anthropic-beta", "thinking-binding-controls-2026-08-01");
    assertThat(provider.sent().body()).doesNotContain("thinking");
  }

  @Test
  void anAnswerCutOffWhileThinkingIsTruncatedAndCanBeContinued() throws Exception {
    provider.streams(START, begin(0, "'type':'thinking','thinking':'H'"), stop("max_tokens"), END);

    var answer = provider.ask(provider.anthropic("sonnet"), HELLO);
    provider.ask(provider.anthropic("sonnet"), HELLO, answer.message(), HELLO);

    assertThat(answer.truncated()).isTrue();
    assertThat(provider.sent().json().at("/messages/1/content"))
        .isEqualTo(json("[{'type':'text','text':'(empty)'}]"));
  }

  @Test
  void readsAPlainJsonAnswerAndPricesALongPromptHigher() throws Exception {
    String body =
        """
        {'content':[{'type':'tool_use','id':'t','name':'shell','input':{'n':1}}],
         'stop_reason':'tool_use','usage':{'input_tokens':200000,'output_tokens':10}}\
        """;
    provider.server.script = request -> request.replyJson(quoted(body));

    var answer = provider.ask(provider.anthropic("haiku"), HELLO);

    assertThat(answer.message().toolCalls())
        .containsExactly(new ToolCall("t", "shell", "{\"n\":1}"));
    assertThat(answer.usage().microUsd()).isEqualTo(100_025);
  }

  @Test
  void aRefusalIsNoAnswer() {
    provider.streams(START, begin(0, "'type':'text','text':'Sure, '"), stop("refusal"), END);

    var failure = provider.failure(provider.anthropic("sonnet"));

    assertThat(failure.kind()).isEqualTo(ModelFailure.Kind.REJECTED);
    assertThat(failure).hasMessageContaining("declined to answer");
  }

  private static String begin(int index, String fields) {
    return "{'type':'content_block_start','index':" + index + ",'content_block':{" + fields + "}}";
  }

  private static String delta(int index, String fields) {
    return "{'type':'content_block_delta','index':" + index + ",'delta':{" + fields + "}}";
  }

  private static String stop(String reason) {
    return "{'type':'message_delta','delta':{'stop_reason':'"
        + reason
        + "'},'usage':{'output_tokens':20,'input_tokens':null}}";
  }
}
