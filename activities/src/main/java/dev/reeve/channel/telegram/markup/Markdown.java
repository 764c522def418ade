package dev.reeve.channel.telegram.markup;

import static java.util.Objects.requireNonNullElse;

import dev.reeve.channel.telegram.markup.Styled.Tag;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.strikethrough.Strikethrough;
import org.commonmark.ext.gfm.strikethrough.StrikethroughExtension;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.Code;
import org.commonmark.node.Emphasis;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.ListBlock;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.Text;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.Parser;
import org.jspecify.annotations.Nullable;

/** Puts a model's Markdown into the few styles that Telegram has. HTML in it stays text. */
public final class Markdown {
  /** Short rows are filled up, so a few kilobytes can make a million cells. */
  private static final int MOST_CELLS = 40_000;

  private static final Parser PARSER =
      Parser.builder()
          .extensions(
              List.of(
                  TablesExtension.builder().maxCells(MOST_CELLS).build(),
                  StrikethroughExtension.builder().requireTwoTildes(true).build()))
          .build();
  private static final Pattern WEB_ADDRESS = Pattern.compile("https?://[!#-~]{1,1000}");
  private static final Pattern LANGUAGE = Pattern.compile("[\\w+#-]{1,32}");
  private static final int DEEPEST = 40;
  private static final int WIDEST_PADDING = 32;

  private static final class TooDeep extends RuntimeException {}

  private final Styled out = new Styled();
  private final boolean hasLinks;
  private final Map<String, Tag> styles = new LinkedHashMap<>();
  private String indent = "";
  private int depth;

  private Markdown(boolean hasLinks, int depth) {
    this.hasLinks = hasLinks;
    this.depth = depth;
  }

  public static Styled render(String markdown) {
    return render(markdown, true);
  }

  /** Without any style, and with each link's address written out. */
  public static Styled renderPlain(String markdown) {
    return Styled.plain(render(markdown, false).plainText());
  }

  private static Styled render(String markdown, boolean hasLinks) {
    try {
      var renderer = new Markdown(hasLinks, 0);
      renderer.blocks(PARSER.parse(markdown), "\n\n");
      return renderer.out.plainText().isBlank() ? Styled.plain(markdown) : renderer.out;
    } catch (TooDeep | StackOverflowError | IllegalArgumentException _) {
      // The last is how the parser refuses too many cells.
      return Styled.plain(markdown);
    }
  }

  private void blocks(Node parent, String gap) {
    String before = "";
    for (Node child : children(parent)) {
      if (!(child instanceof LinkReferenceDefinition)) {
        write(before);
        node(child);
        before = gap + indent;
      }
    }
  }

  private void node(Node node) {
    if (++depth > DEEPEST) {
      throw new TooDeep();
    }
    switch (node) {
      case Text text -> write(text.getLiteral());
      case HtmlInline html -> write(html.getLiteral());
      case HtmlBlock html -> write(html.getLiteral());
      case SoftLineBreak _, HardLineBreak _ -> write("\n" + indent);
      case ThematicBreak _ -> write("———");
      case Heading _, StrongEmphasis _ -> styled("b", () -> inlines(node));
      case Emphasis _ -> styled("i", () -> inlines(node));
      case Strikethrough _ -> styled("s", () -> inlines(node));
      case BlockQuote _ -> styled("blockquote", () -> blocks(node, "\n\n"));
      case Code code when styles.containsKey("a") -> write(code.getLiteral());
      case Code code -> styled("code", () -> write(code.getLiteral()));
      case FencedCodeBlock code -> codeBlock(code.getLiteral(), code.getInfo());
      case IndentedCodeBlock code -> codeBlock(code.getLiteral(), "");
      case Link link -> link(link, link.getDestination());
      case Image image -> link(image, image.getDestination());
      case ListBlock list -> list(list);
      case TableBlock table -> codeBlock(table(table), "");
      default -> inlines(node);
    }
    depth--;
  }

  private void inlines(Node parent) {
    children(parent).forEach(this::node);
  }

  private void write(String text) {
    out.add(text, List.copyOf(styles.values()));
  }

  private void styled(String name, Runnable content) {
    styled(name, Tag.named(name), content);
  }

  /** No style nests within itself. */
  private void styled(String name, Tag tag, Runnable content) {
    boolean added = styles.putIfAbsent(name, tag) == null;
    content.run();
    if (added) {
      styles.remove(name);
    }
  }

  private void codeBlock(String code, @Nullable String info) {
    Matcher language = LANGUAGE.matcher(requireNonNullElse(info, ""));
    Tag tag =
        language.lookingAt()
            ? new Tag("<pre><code class=\"language-" + language.group() + "\">", "</code></pre>")
            : Tag.named("pre");
    styled("pre", tag, () -> write(code.stripTrailing()));
  }

  private void link(Node link, String address) {
    if (link.getFirstChild() == null
        || (link.getFirstChild() instanceof Text text
            && text.getNext() == null
            && address.replaceFirst("^mailto:", "").equals(text.getLiteral()))) {
      write(address.replaceFirst("^mailto:", ""));
    } else if (hasLinks && WEB_ADDRESS.matcher(address).matches()) {
      styled(
          "a", new Tag("<a href=\"" + Styled.escape(address) + "\">", "</a>"), () -> inlines(link));
    } else {
      inlines(link);
      write(address.isEmpty() ? "" : " (" + address + ")");
    }
  }

  private void list(ListBlock list) {
    String outer = indent;
    int number =
        list instanceof OrderedList ordered
            ? requireNonNullElse(ordered.getMarkerStartNumber(), 1)
            : 0;
    String before = "";
    for (Node item : children(list)) {
      write(before + (list instanceof OrderedList ? number++ + ". " : "• "));
      indent = outer + "   ";
      blocks(item, "\n");
      before = "\n" + outer;
    }
    indent = outer;
  }

  /** Telegram has no tables, so the columns are lined up in a fixed font. */
  private String table(TableBlock table) {
    List<List<String>> rows =
        children(table).stream()
            .flatMap(section -> children(section).stream())
            .map(row -> children(row).stream().map(this::cell).toList())
            .toList();
    int[] widths = new int[rows.getFirst().size()];
    for (List<String> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], Math.min(row.get(i).length(), WIDEST_PADDING));
      }
    }
    return rows.stream()
        .map(row ->
            IntStream.range(0, row.size())
                .mapToObj(
                    i -> row.get(i) + " ".repeat(Math.max(0, widths[i] - row.get(i).length())))
                .collect(Collectors.joining(" | "))
                .stripTrailing())
        .collect(Collectors.joining("\n"));
  }

  private String cell(Node cell) {
    var renderer = new Markdown(false, depth);
    renderer.inlines(cell);
    return renderer.out.plainText();
  }

  private static List<Node> children(Node parent) {
    return Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNext).toList();
  }
}
