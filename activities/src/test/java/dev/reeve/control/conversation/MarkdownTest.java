package dev.reeve.control.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;

class MarkdownTest {
  /** By CommonMark, a line with at least as many backticks as opened a block closes it. */
  @Property(seed = "9", tries = 500)
  void noLineOfTheTextClosesItsBlock(@ForAll @Chars({'`', '\n', '\r', ' ', 'a'}) String text) {
    List<String> lines = Markdown.block(text).stripTrailing().lines().toList();
    String fence = lines.getFirst();

    assertThat(fence).matches("`{3,}").isEqualTo(lines.getLast());
    assertThat(lines.subList(1, lines.size() - 1)).noneMatch(line -> line.contains(fence));
    assertThat(Markdown.block(text)).startsWith(fence + "\n" + text);
  }
}
