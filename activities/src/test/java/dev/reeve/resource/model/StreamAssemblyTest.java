package dev.reeve.resource.model;

import static dev.reeve.resource.model.ScriptedProvider.HELLO;
import static dev.reeve.resource.model.ScriptedProvider.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.json.Json;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.ToolCall;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;
import tools.jackson.databind.node.ObjectNode;

class StreamAssemblyTest {
  /** The ways in which chat servers say which call a fragment belongs to. */
  enum Numbering {
    INTERLEAVED_BY_INDEX,
    ALL_AT_INDEX_ZERO,
    NO_INDEX,
    INTERLEAVED_BY_ID,
    REPEATING_ID_AND_NAME
  }

  private final ScriptedProvider provider = new ScriptedProvider();
  private final Model chat = provider.chat("qwen");
  private final Model anthropic = provider.anthropic("sonnet");

  @AfterProperty
  void close() throws Exception {
    provider.close();
  }

  @Property(tries = 150, seed = "1")
  void anyChunkingOfAChatStreamGivesTheSameAnswer(
      @ForAll("answers") Message.Assistant answer, @ForAll Numbering numbering, @ForAll long seed)
      throws Exception {
    var random = new Random(seed);
    serve(chatEvents(answer, numbering, random), random);
    assertAnswers(chat, answer);
  }

  @Property(tries = 100, seed = "2")
  void anyChunkingOfAMessagesStreamGivesTheSameAnswer(
      @ForAll("answers") Message.Assistant answer, @ForAll long seed) throws Exception {
    var random = new Random(seed);
    serve(messagesEvents(answer, random), random);
    assertAnswers(anthropic, answer);
  }

  @Property(tries = 100, seed = "3")
  void aStreamCutAnywhereBeforeItsEndIsNeverAnAnswer(
      @ForAll("answers") Message.Assistant answer, @ForAll boolean isChat, @ForAll long seed) {
    var random = new Random(seed);
    var events =
        isChat
            ? chatEvents(answer, Numbering.INTERLEAVED_BY_INDEX, random)
            : messagesEvents(answer, random);
    String whole = frame(events, random);
    String cut = whole.substring(0, random.nextInt(whole.lastIndexOf('}') + 1));
    provider.server.script = request -> request.reply(200, "text/event-stream", cut);

    assertThat(provider.failure(isChat ? chat : anthropic).kind())
        .isEqualTo(ModelFailure.Kind.TRANSIENT);
  }

  @Provide
  Arbitrary<Message.Assistant> answers() {
    var text =
        Arbitraries.of("a", " ", "é", "😀", "\n", "\r", "\"", "\\", "{", "}", "data:", "[DONE]")
            .list()
            .ofMaxSize(12)
            .map(parts -> String.join("", parts));
    return Combinators.combine(text, text.list().ofMaxSize(4))
        .as((words, values) ->
            new Message.Assistant(
                words,
                IntStream.range(0, values.size())
                    .mapToObj(
                        i -> new ToolCall("c" + i, "shell", Json.write(Map.of("v", values.get(i)))))
                    .toList(),
                null));
  }

  private void assertAnswers(Model model, Message.Assistant expected) throws Exception {
    provider.deltas.clear();
    assertThat(provider.ask(model, HELLO).message()).isEqualTo(expected);
    assertThat(String.join("", provider.deltas)).isEqualTo(expected.text());
  }

  private static List<Object> chatEvents(
      Message.Assistant answer, Numbering numbering, Random random) {
    var deltas = new ArrayList<Object>();
    pieces(answer.text(), random).forEach(piece -> deltas.add(Map.of("content", piece)));
    var open = new ArrayList<Deque<Object>>();
    int index = random.nextInt(3);
    for (var call : answer.toolCalls()) {
      var fragments = new ArrayDeque<Object>();
      for (String piece : pieces(call.arguments(), random)) {
        var fragment = fragment(call, piece, fragments.isEmpty(), numbering, index);
        fragments.add(Map.of("tool_calls", List.of(fragment)));
      }
      index += 1 + random.nextInt(2);
      deltas.add(fragments.remove());
      if (numbering == Numbering.ALL_AT_INDEX_ZERO || numbering == Numbering.NO_INDEX) {
        deltas.addAll(fragments);
      } else {
        open.add(fragments);
      }
    }
    while (open.stream().anyMatch(fragments -> !fragments.isEmpty())) {
      var fragments = open.get(random.nextInt(open.size()));
      if (!fragments.isEmpty()) {
        deltas.add(fragments.remove());
      }
    }
    var events = new ArrayList<Object>();
    deltas.forEach(delta -> events.add(Map.of("choices", List.of(Map.of("delta", delta)))));
    events.add(json("{'choices':[{'finish_reason':'stop'}]}"));
    return events;
  }

  private static ObjectNode fragment(
      ToolCall call, String piece, boolean first, Numbering numbering, int index) {
    var fragment = Json.MAPPER.createObjectNode();
    var function = fragment.putObject("function").put("arguments", piece);
    boolean repeats = numbering == Numbering.REPEATING_ID_AND_NAME;
    if (first || repeats) {
      function.put("name", call.name());
    }
    if (first || repeats || numbering == Numbering.INTERLEAVED_BY_ID) {
      fragment.put("id", call.id());
    }
    return switch (numbering) {
      case INTERLEAVED_BY_INDEX, REPEATING_ID_AND_NAME -> fragment.put("index", index);
      case ALL_AT_INDEX_ZERO -> fragment.put("index", 0);
      case NO_INDEX, INTERLEAVED_BY_ID -> fragment;
    };
  }

  private static List<Object> messagesEvents(Message.Assistant answer, Random random) {
    var events = new ArrayList<Object>();
    addBlock(events, Map.of("type", "text"), "text", pieces(answer.text(), random));
    for (var call : answer.toolCalls()) {
      var start = Map.of("type", "tool_use", "id", call.id(), "name", call.name());
      addBlock(events, start, "partial_json", pieces(call.arguments(), random));
    }
    events.add(json("{'type':'message_delta','delta':{'stop_reason':'end_turn'}}"));
    events.add(json("{'type':'message_stop'}"));
    return events;
  }

  private static void addBlock(
      List<Object> events, Object start, String field, List<String> pieces) {
    int index = events.size();
    events.add(Map.of("type", "content_block_start", "index", index, "content_block", start));
    for (String piece : pieces) {
      events.add(
          Map.of("type", "content_block_delta", "index", index, "delta", Map.of(field, piece)));
    }
  }

  private static List<String> pieces(String text, Random random) {
    int[] points = text.codePoints().toArray();
    var pieces = new ArrayList<String>();
    int at = 0;
    while (at < points.length) {
      int count = Math.min(random.nextInt(6), points.length - at);
      pieces.add(new String(points, at, count));
      at += count;
    }
    return pieces;
  }

  private static String frame(List<Object> events, Random random) {
    String end = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
    var stream = new StringBuilder(random.nextBoolean() ? "\uFEFF" : "");
    for (Object event : events) {
      stream.append(
          List.of("", ": PROCESSING" + end + end, "event: e" + end).get(random.nextInt(3)));
      stream.append(random.nextBoolean() ? "data: " : "data:").append(Json.write(event));
      stream.append(end).append(end);
    }
    return stream.toString();
  }

  private void serve(List<Object> events, Random random) {
    byte[] bytes = frame(events, random).getBytes(UTF_8);
    provider.server.script =
        request -> {
          request.beginStream();
          int at = 0;
          while (at < bytes.length) {
            int end = Math.min(at + 1 + random.nextInt(40), bytes.length);
            request.chunk(Arrays.copyOfRange(bytes, at, end));
            at = end;
          }
          request.endStream();
        };
  }
}
