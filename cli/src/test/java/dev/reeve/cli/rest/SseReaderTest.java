package dev.reeve.cli.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.cli.rest.SseReader.Message;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class SseReaderTest {
  @Example
  void anEventWithoutAnIdKeepsTheLastOne() throws IOException {
    assertThat(read("data:a\n\nid:7\ndata:b\n\n: heartbeat\n\nevent:x\ndata:c\n\n"))
        .containsExactly(new Message("0", "a"), new Message("7", "b"), new Message("7", "c"));
  }

  @Property(seed = "20270102", tries = 500)
  void aStreamCutAnywhereGivesJustTheEventsThatWereWhole(
      @ForAll("messages") List<Message> messages,
      @ForAll("lineEnds") String end,
      @ForAll @IntRange(max = 110) int percent)
      throws IOException {
    var stream = new StringBuilder();
    List<Integer> wholeAt = new ArrayList<>();
    for (Message message : messages) {
      stream.append(": heartbeat").append(end).append(end);
      stream.append("id:").append(message.lastId()).append(end);
      for (String line : message.data().split("\n", -1)) {
        stream.append("data: ").append(line).append(end);
      }
      wholeAt.add(stream.length() + 1);
      stream.append(end);
    }
    int cut = stream.length() * Math.min(percent, 100) / 100;
    int whole = (int) wholeAt.stream().filter(position -> position <= cut).count();

    assertThat(read(stream.substring(0, cut))).isEqualTo(messages.subList(0, whole));
  }

  @Provide
  Arbitrary<List<Message>> messages() {
    return Combinators.combine(
            Arbitraries.integers().between(1, 999).map(String::valueOf),
            Arbitraries.strings().withChars("dati: \n{\"é\u2028\u0085").ofMaxLength(20))
        .as(Message::new)
        .list()
        .ofMaxSize(6);
  }

  @Provide
  Arbitrary<String> lineEnds() {
    return Arbitraries.of("\n", "\r\n", "\r");
  }

  private static List<Message> read(String stream) throws IOException {
    var reader = new SseReader(new StringReader(stream), "0");
    List<Message> messages = new ArrayList<>();
    for (var next = reader.next(); next.isPresent(); next = reader.next()) {
      messages.add(next.get());
    }
    return messages;
  }
}
