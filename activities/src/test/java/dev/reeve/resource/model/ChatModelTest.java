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
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChatModelTest {
  private static final String STOP = "{'choices':[{'delta':{},'finish_reason':'stop'}]}";

  private final ScriptedProvider provider = new ScriptedProvider();

  @AfterEach
  void close() throws Exception {
    provider.close();
  }

  @Test
  void sendsTheConversationAndStreamsAPricedAnswer() throws Exception {
    provider.streams(
        delta("'content':'Hel'"),
        delta("'content':'lo','refusal':null,'tool_calls':null"),
        STOP,
        """
        {'choices':[],'usage':{'prompt_tokens':1000,'completion_tokens':10,
        'prompt_tokens_details':{'cached_tokens':800}}}\
        """,
        "[DONE]");
    var call = new ToolCall("c1", "shell", "{}");

    var answer =
        provider.ask(
            provider.chat("gpt-4.1"),
            HELLO,
            new Message.Assistant("", List.of(call), null),
            new Message.ToolOutput(call, "out", false));

    assertThat(provider.sent().line()).isEqualTo("POST /v1/chat/completions HTTP/1.1");
    assertThat(provider.sent().headers()).containsEntry("Authorization", "Bearer " + KEY);
    assertThat(provider.sent().json())
        .isEqualTo(
            json(
                """
                {'model':'gpt-4.1','stream':true,'stream_options':{'include_usage':true},
                 'max_completion_tokens':32768,
                 'tools':[{'type':'function','function':
                   {'name':'shell','description':'Runs it.','parameters':{'type':'object'}}}],
                 'messages':[
                   {'role':'system','content':'Be brief.'},
                   {'role':'user','content':'hello'},
                   {'role':'assistant','content':null,'tool_calls':
                     [{'id':'c1','type':'function','function':{'name':'shell','arguments':'{}'}}]},
                   {'role':'tool','tool_call_id':'c1','content':'out'}]}\
                """));
    assertThat(provider.deltas).containsExactly("Hel", "lo");
    assertThat(answer)
        .isEqualTo(
            new ModelAnswer(
                new Message.Assistant("Hello", List.of(), null),
                new Usage(1, 200, 10, 800, 0, 880, 0),
                false));
  }

  @Test
  void keepsABrokenHistoryAcceptable() throws Exception {
    provider.streams(STOP);
    var call = new ToolCall("c1", "no such.tool", "{\"command\": ");

    provider.ask(
        provider.chat("qwen"),
        new Message.Assistant("", List.of(call), null),
        new Message.ToolOutput(call, "cut in an emoji \ud83d", true));

    var messages = provider.sent().json().path("messages");
    assertThat(messages.at("/1/tool_calls/0/function"))
        .isEqualTo(json("{'name':'no_such_tool','arguments':'{}'}"));
    assertThat(messages.at("/2/content").stringValue()).isEqualTo("cut in an emoji ?");
  }

  @Test
  void separatesWholeCallsThatShareAnIndexAndHaveNoIds() throws Exception {
    String call = delta("'tool_calls':[{'index':0,'function':{'name':'a','arguments':{'n':1}}}]");
    provider.streams(call, call, STOP);

    assertThat(provider.ask(provider.chat("qwen"), HELLO).message().toolCalls())
        .containsExactly(
            new ToolCall("call_1_0", "a", "{\"n\":1}"), new ToolCall("call_1_1", "a", "{\"n\":1}"));
  }

  @Test
  void readsAPlainJsonAnswerAndEstimatesItsUsage() throws Exception {
    String body =
        """
        {'choices':[{'finish_reason':'tool_calls','message':{'content':'On it.','tool_calls':[
          {'id':'x','function':{'name':'a','arguments':''}},
          {'id':'x','function':{'name':'b','arguments':'nonsense'}}]}}]}\
        """;
    provider.server.script = request -> request.replyJson(quoted(body));

    var answer = provider.ask(provider.chat("qwen"), HELLO);

    assertThat(provider.sent().json().propertyNames()).noneMatch(name -> name.startsWith("max_"));
    assertThat(provider.deltas).containsExactly("On it.");
    assertThat(answer.message().toolCalls())
        .containsExactly(new ToolCall("x", "a", "{}"), new ToolCall("call_1_1", "b", "nonsense"));
    int estimate = Math.ceilDiv(provider.sent().body().length(), 3);
    assertThat(answer.usage()).isEqualTo(new Usage(1, estimate, 6, 0, 0, 0, 1));
  }

  @Test
  void dropsACallThatTheOutputLimitCutOffBeforeItsArguments() throws Exception {
    provider.streams(
        delta("'tool_calls':[{'index':0,'id':'x','function':{'name':'delete_all'}}]"),
        STOP.replace("stop", "length"));

    var answer = provider.ask(provider.chat("qwen"), HELLO);

    assertThat(answer.truncated()).isTrue();
    assertThat(answer.message().toolCalls()).isEmpty();
  }

  @Test
  void sendsReasoningBackOnlyToTheModelThatGaveIt() throws Exception {
    provider.streams(
        delta("'reasoning_content':'Let me '"),
        delta("'reasoning_content':'see.'"),
        delta("'tool_calls':[{'id':'x','function':{'name':'a'},'extra_content':{'sig':'s'}}]"),
        STOP);
    var thought = provider.ask(provider.chat("deepseek"), HELLO).message();

    provider.ask(provider.chat("deepseek"), HELLO, thought);
    var echoed = provider.sent().json().at("/messages/2");
    provider.ask(provider.chat("qwen"), HELLO, thought);

    assertThat(provider.deltas).isEmpty();
    assertThat(echoed.path("reasoning_content").stringValue()).isEqualTo("Let me see.");
    assertThat(echoed.at("/tool_calls/0/extra_content")).isEqualTo(json("{'sig':'s'}"));
    assertThat(provider.sent().body()).doesNotContain("reasoning", "extra_content");
  }

  @Test
  void takesOpenRoutersCostAndReturnsItsSignedReasoning() throws Exception {
    var model =
        provider.open("openrouter", Config.Api.OPENAI_CHAT, "/v1/", "anthropic/claude-sonnet-5.6");
    String detail = "'reasoning':'x','reasoning_details':[{'type':'reasoning.text','index':0,%s}]";
    provider.streams(
        delta(detail.replace("%s", "'text':'Let me ','signature':''")),
        delta(detail.replace("%s", "'text':'see.'")),
        delta(detail.replace("%s", "'signature':'s'")),
        delta("'content':'Done.'"),
        STOP,
        "{'usage':{'prompt_tokens':5,'completion_tokens':2,'cost':0.0001231}}");

    var answer = provider.ask(model, HELLO);
    provider.ask(model, HELLO, answer.message());

    assertThat(answer.usage()).isEqualTo(new Usage(1, 5, 2, 0, 0, 124, 0));
    var sent = provider.sent().json();
    assertThat(sent.path("cache_control")).isEqualTo(json("{'type':'ephemeral'}"));
    assertThat(sent.path("max_tokens").intValue()).isEqualTo(128_000);
    assertThat(sent.at("/messages/2"))
        .isEqualTo(
            json(
                """
                {'role':'assistant','content':'Done.','reasoning_details':
                  [{'type':'reasoning.text','index':0,'text':'Let me see.','signature':'s'}]}\
                """));
  }

  @Test
  void prefersTheOperatorsPriceAndRoundsASmallCostUp() throws Exception {
    var tiny = new BigDecimal("0.001");
    provider.prices.put("local/gpt-4.1", new Config.Price(tiny, tiny, tiny, tiny));
    provider.streams(STOP, "{'usage':{'prompt_tokens':5,'completion_tokens':2}}");

    assertThat(provider.ask(provider.chat("gpt-4.1"), HELLO).usage().microUsd()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{}", "[DONE]", "{'choices':[{'del", "{'choices':[{'finish_reason':'error'}]}"})
  void aStreamThatNeverFinishesItsAnswerIsTransient(String last) {
    provider.streams(delta("'content':'Half an ans'"), last);
    assertThat(provider.failure(provider.chat("qwen")).kind())
        .isEqualTo(ModelFailure.Kind.TRANSIENT);
  }

  private static String delta(String fields) {
    return "{'choices':[{'index':0,'finish_reason':null,'delta':{" + fields + "}}],'usage':null}";
  }
}
