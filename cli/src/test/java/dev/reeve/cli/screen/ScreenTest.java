package dev.reeve.cli.screen;

import static dev.reeve.cli.screen.Printed.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.json.Json;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import tools.jackson.databind.JsonNode;

class ScreenTest {
  private static final String STEERING =
      "[\\x00-\\x08\\x0b-\\x1f\\x7f-\\x9f\\u061c\\u200e\\u200f\\u2028-\\u202e\\u2066-\\u2069]";

  @Property(seed = "20270102", tries = 300)
  void noTextSteersTheTerminal(@ForAll("hostile") String text) {
    JsonNode card = Json.MAPPER.createObjectNode().put("subject", text).put("reason", text);

    String printed =
        Printed.by(screen -> {
          screen.line(text);
          screen.json(card);
          Card.print(screen, card);
          new Table().column("Subject", "subject").printList(screen, List.of(card));
        });

    assertThat(printed).doesNotContainPattern(STEERING);
  }

  @Property(seed = "20270102", tries = 300)
  void jsonLosesNothing(@ForAll("hostile") String text) {
    JsonNode document = Json.MAPPER.createObjectNode().put("text", text);

    assertThat(Json.MAPPER.readTree(Printed.by(s -> s.json(document)))).isEqualTo(document);
  }

  @Provide
  Arbitrary<String> hostile() {
    Arbitrary<String> known =
        Arbitraries.of(
            "\u001b",
            "[2J",
            "[31m",
            "]0;x\u0007",
            "\r",
            "\n",
            "\b",
            "\u009b",
            "\u202e",
            "\u2066",
            "\u200d",
            "\\",
            "😀",
            Character.toString(0xe0041));
    return Arbitraries.oneOf(known, Arbitraries.strings().ofMaxLength(4))
        .list()
        .ofMaxSize(12)
        .map(pieces -> String.join("", pieces));
  }

  @Example
  void ordinaryTextLosesOnlyItsColours() {
    assertThat(Text.plain("\u001b[31mשלום\u001b[0m\t👩\u200d💻\r\n"))
        .isEqualTo("שלום\t👩\u200d💻\n");
  }

  @Example
  void whatOnlyLooksBlankIsSpeltOutButAnEmojiIsNot() {
    String emoji = "⚠%c 🏳%<c".formatted(0xFE0F);
    assertThat(Text.exact("echo hi%c# ; rm %cx%c ".formatted(0xA0, 0x3164, 0xE0101) + emoji))
        .isEqualTo("echo hi<U+00A0># ; rm <U+3164>x<U+E0101> " + emoji);
  }

  @Example
  void aCardShowsWhatIsHiddenAndFramesEveryLine() {
    JsonNode card =
        json(
            """
            {'id': 'a1', 'status': 'pending', 'version': 2, 'reason': 'a rule\\n└',
             'subject': 'rm x\\rls \\u202egpj\\n└',
             'waiters': [{'owner': 'session/a'}, {'owner': 'session/b'}]}\
            """);

    assertThat(Printed.by(screen -> Card.print(screen, card)))
        .isEqualTo(
            """
            ┌ Approval a1 (pending, version 2)
            │   rm x<U+000D>ls <U+202E>gpj
            │   └
            ├ Why: a rule ↵ └
            ├ Waiting: 2 waiters (session/a, session/b)
            └
            """);
  }

  @Example
  void aTableKeepsEachItemOnOneAlignedLine() {
    var items = List.of(json("{'id': 'long-id', 'tools': ['a', 'b']}"), json("{'id': 'x\\ny'}"));
    Table table = new Table().column("Id", "id").column("Tools", "tools");

    assertThat(Printed.by(screen -> table.printList(screen, items)))
        .isEqualTo("ID       TOOLS\nlong-id  a, b\nx ↵ y\n");
  }

  @Example
  void anUnknownOrTinyCostNeverReadsAsNothing() {
    assertThat(Cost.brief(json("{'microUsd': 0, 'unpricedCalls': 2}"))).isEqualTo("unknown");
    assertThat(Cost.brief(json("{'microUsd': 1500000, 'unpricedCalls': 1}")))
        .isEqualTo("at least $1.50");
    assertThat(Cost.brief(json("{'microUsd': 3}"))).isEqualTo("$0.0001");
  }
}
