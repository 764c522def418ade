package dev.reeve.resource.model;

import static dev.reeve.resource.model.ScriptedProvider.HELLO;
import static dev.reeve.resource.model.ScriptedProvider.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.config.Config;
import dev.reeve.base.http.Credential;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.Usage;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResponsesModelTest {
  private static final String REASONING =
      "{'type':'reasoning','id':'rs_1','summary':[],'encrypted_content':'opaque'}";
  private static final String MESSAGE =
      """
      {'type':'message','role':'assistant','id':'msg_1','phase':'commentary','status':'completed',
      'content':[{'type':'output_text','text':'Looking.','annotations':[]}]}\
      """;
  private static final String CALL =
      "{'type':'function_call','id':'fc_1','call_id':'c1','name':'shell','arguments':'{}'}";

  private final ScriptedProvider provider = new ScriptedProvider();

  @AfterEach
  void close() throws Exception {
    provider.close();
  }

  @Test
  void returnsEachItemOfAnAnswerAsItCame() throws Exception {
    provider.streams(
        done(REASONING),
        "{'type':'response.output_text.delta','delta':'Look'}",
        done(MESSAGE),
        done(CALL),
        """
        {'type':'response.completed','response':{'status':'completed','error':null,'usage':
        {'input_tokens':1000,'output_tokens':10,
         'input_tokens_details':{'cached_tokens':800,'cache_write_tokens':100}}}}\
        """);
    var model = provider.responses("gpt-6.2-sol");

    var answer = provider.ask(model, HELLO);
    assertThat(provider.deltas).containsExactly("Look", "ing.");
    var call = answer.message().toolCalls().getFirst();
    provider.ask(model, HELLO, answer.message(), new Message.ToolOutput(call, "out", false));

    assertThat(answer.usage()).isEqualTo(new Usage(1, 100, 10, 800, 100, 200 + 100 + 80 + 250, 0));
    assertThat(provider.sent().line()).isEqualTo("POST /v1/responses HTTP/1.1");
    assertThat(provider.sent().json())
        .isEqualTo(
            json(
                """
                {'model':'gpt-6.2-sol','stream':true,'store':false,'max_output_tokens':128000,
                 'instructions':'Be brief.',
                 'tools':[{'type':'function','strict':false,'name':'shell',
                           'description':'Runs it.','parameters':{'type':'object'}}],
                 'input':[{'type':'message','role':'user','content':'hello'},%s,%s,%s,
                          {'type':'function_call_output','call_id':'c1','output':'out'}]}\
                """
                    .formatted(REASONING, MESSAGE, CALL)));
  }

  @Test
  void keepsNoReasoningThatLedToNothing() throws Exception {
    provider.streams(
        done(REASONING),
        """
        {'type':'response.incomplete','response':
        {'status':'incomplete','incomplete_details':{'reason':'max_output_tokens'}}}\
        """);

    var answer = provider.ask(provider.responses("gpt-6.2-sol"), HELLO);

    assertThat(answer.truncated()).isTrue();
    assertThat(answer.message()).isEqualTo(new Message.Assistant("", List.of(), null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'type':'response.in_progress'} | TRANSIENT
          {'type':'error','code':'server_error','message':'Oops'} | TRANSIENT
          {'type':'response.failed','response':{'error':{'code':'invalid_prompt'}}} | REJECTED
          {'type':'response.failed','response':{'error':{'code':'context_length_exceeded'}}} | CONTEXT_OVERFLOW
          """)
  void aStreamThatDoesNotCompleteIsAFailure(String last, ModelFailure.Kind kind) {
    provider.streams(done(MESSAGE), last);
    assertThat(provider.failure(provider.responses("gpt-6.2-sol")).kind()).isEqualTo(kind);
  }

  @ParameterizedTest
  @CsvSource({
    "OPENAI_CHAT, https://api.openai.com/v1, ResponsesWire",
    "OPENAI_CHAT, https://gateway.invalid/v1, ChatWire",
    "OPENAI_RESPONSES, https://gateway.invalid/v1, ResponsesWire"
  })
  void isChosenForOpenAiOrByName(Config.Api api, URI base, String wire) {
    var at = new Config.Provider("openai", api, base, null, null, null);
    var target =
        new Target(at, "m", Credential.read(Map.of(), null, ""), Window.of(at, null), null);
    assertThat(Wire.of(target).getClass().getSimpleName()).isEqualTo(wire);
  }

  private static String done(String item) {
    return "{'type':'response.output_item.done','item':" + item + "}";
  }
}
