package dev.reeve.channel.telegram.markup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class MarkupTest {
  @Test
  void blocksAndStylesBecomeTheNearestThatTelegramHas() {
    String markdown =
        """
        # Title

        Some *em*, ~~gone~~, about ~5, <b>raw</b> and [a file](src/A.java).

        3. one
           - two
        4. three

        > outer
        > > inner

        ```java title
        if (a < b) {}
        ```

        | Name | N |
        | --- | --- |
        | a | 10 |
        """;

    assertThat(Markdown.render(markdown).parts())
        .singleElement()
        .extracting(Styled.Part::html)
        .isEqualTo(
            """
            <b>Title</b>

            Some <i>em</i>, <s>gone</s>, about ~5, &lt;b&gt;raw&lt;/b&gt; and a file (src/A.java).

            3. one
               • two
            4. three

            <blockquote>outer

            inner</blockquote>

            <pre><code class="language-java">if (a &lt; b) {}</code></pre>

            <pre>Name | N
            a    | 10</pre>\
            """);
  }

  @Test
  void aCodeBlockIsCutBetweenLinesAndOpenedAgain() {
    assertThat(Markdown.render("```sh\n" + "echo hello\n".repeat(1_000) + "```").parts())
        .hasSize(3)
        .allMatch(part -> part.html().startsWith("<pre><code class=\"language-sh\">echo hello\n"))
        .allMatch(part -> part.html().endsWith("</code></pre>"));
  }

  @Test
  void theStartOfAMuchStyledTextStaysOneMessageUnderAHeading() {
    Styled start = Markdown.render("`a` ".repeat(200)).start(3_000);

    assertThat(new Styled().bold("Turn 1").append(start).text("Cost").parts()).hasSize(1);
  }

  @Test
  void whatIsNestedTooDeeplyIsSentAsItWasWritten() {
    for (String markdown :
        List.of(">".repeat(5_000) + " a", "*".repeat(20_000) + "a" + "*".repeat(20_000))) {
      assertThat(Markdown.render(markdown).plainText()).isEqualTo(markdown);
    }
  }

  @Test
  void aTableOfTooManyCellsIsSentAsItWasWritten() {
    String markdown = "|a".repeat(1_100) + "\n" + "|-".repeat(1_100) + "\n" + "|b\n".repeat(1_100);

    assertThat(Markdown.render(markdown).plainText()).isEqualTo(markdown);
  }

  @Property(tries = 60, seed = "6")
  void thePartsHoldTheWholeTextWithinTelegramsLimits(
      @ForAll long seed,
      @ForAll @IntRange(max = 4_000) int pieces,
      @ForAll @IntRange(max = 6_000) int run) {
    Styled text =
        Markdown.render("x" + "🙂".repeat(run) + Samples.markdown(new Random(seed), pieces));

    List<Styled.Part> parts = text.parts();

    assertThat(parts.stream().map(Styled.Part::plain).collect(Collectors.joining()))
        .isEqualToIgnoringWhitespace(text.plainText());
    assertThat(parts)
        .allMatch(part -> part.plain().length() <= 4_096 && !part.plain().isBlank())
        .allMatch(part -> part.html().getBytes(UTF_8).length <= 32 * 1024)
        .allMatch(part -> UTF_8.newEncoder().canEncode(part.html()));
  }
}
