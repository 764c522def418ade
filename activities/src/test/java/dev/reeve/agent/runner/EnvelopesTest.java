package dev.reeve.agent.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;

@Tag("brain")
class EnvelopesTest {
  static final String REQUEST =
      """
      {"protocol":"reeve-runner-jsonl","version":1,"message":{"kind":"runner.request","id":7,\
      "revision":"r","request":{"kind":"file.read","path":"a","limit":2}}}\
      """;

  @Example
  void eachFaultIsNamed() {
    Map.ofEntries(
            Map.entry("", "not one JSON object"),
            Map.entry("Starting up...", "belong on stderr): \"Starting up...\""),
            Map.entry("[" + REQUEST + "]", "not one JSON object"),
            Map.entry(REQUEST + REQUEST, "not one JSON object"),
            Map.entry("\uFEFF" + REQUEST, "byte order mark"),
            Map.entry(with("\"a\"", "[".repeat(200) + "]".repeat(200)), "not one JSON object"),
            Map.entry(with("\"id\":7", "\"id\":7,\"id\":8"), "not one JSON object"),
            Map.entry(with("reeve-", "omega-"), "protocol is not"),
            Map.entry(with(":1,", ":2,"), "only version 1"),
            Map.entry(with(":1,", ":1.0,"), "only version 1"),
            Map.entry(with(":1,", ":\"1\","), "only version 1"),
            Map.entry(with("\"version\":1,", ""), "only version 1"),
            Map.entry(with("runner.request", "kernel.reply"), "no known kind"),
            Map.entry(with(":7,", ":null,"), "needs an id"),
            Map.entry(with("\"revision\":\"r\",", ""), "\"revision\""),
            Map.entry(with("\"file.read\"", "3"), "with a kind"),
            Map.entry(with("\"a\"", "\"\\ud800\""), "surrogate"))
        .forEach((line, problem) ->
            assertThatThrownBy(() -> Envelopes.read(line), line)
                .isInstanceOf(ProtocolError.class)
                .hasMessageContaining(problem));
  }

  @Example
  void aRequestIsTheSameWhateverItsIdSpacingEscapesAndKeyOrder() throws ProtocolError {
    for (String same :
        List.of(
            with(":7,", ":\"b1f\","),
            " " + with(",", " , ") + "\r",
            with("\"a\"", "\"\\u0061\""),
            with("\"path\":\"a\",\"limit\":2", "\"limit\":2,\"path\":\"a\""))) {
      assertThat(digest(same)).as(same).isEqualTo(digest(REQUEST));
    }
    for (String other :
        List.of(with("\"a\"", "\"b\""), with("file.read", "skill.read"), with("\"r\"", "\"s\""))) {
      assertThat(digest(other)).as(other).isNotEqualTo(digest(REQUEST));
    }
  }

  @Property(tries = 2_000, seed = "8")
  void aDamagedLineIsARequestOrAnErrorThatCanBeStored(@ForAll long seed) {
    var random = new Random(seed);
    List<String> damage =
        List.of("", "\"", "{", "}", "[]", ":", "\0", "\\u0000", "\\udc00", "e99999999999", "null");
    var line = new StringBuilder(REQUEST);
    for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
      int at = random.nextInt(line.length());
      line.replace(at, at + random.nextInt(4), damage.get(random.nextInt(damage.size())));
    }
    try {
      assertThat(digest(line.toString())).isNotEmpty();
    } catch (ProtocolError error) {
      assertThat(error.getMessage()).doesNotContain("\0").hasSizeLessThan(400);
    }
  }

  private static String with(String part, String replacement) {
    return REQUEST.replace(part, replacement);
  }

  private static String digest(String line) throws ProtocolError {
    return ((Incoming.Request) Envelopes.read(line)).digest();
  }
}
