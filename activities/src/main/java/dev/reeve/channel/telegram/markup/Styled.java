package dev.reeve.channel.telegram.markup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Text with styles, which can be cut into messages that are each well formed. */
public final class Styled {
  /** One message, in Telegram's HTML and as the text that a reader sees. */
  public record Part(String html, String plain) {}

  /** A style. Its identity tells two neighbours of the same kind apart. */
  static final class Tag {
    private final String open;
    private final String close;

    Tag(String open, String close) {
      this.open = open;
      this.close = close;
    }

    static Tag named(String name) {
      return new Tag("<" + name + ">", "</" + name + ">");
    }
  }

  private record Run(int start, int end, List<Tag> tags) {}

  public static final int LONGEST = 4096;

  /** Telegram drops a message's styles after the hundredth, and refuses 32 KiB of markup. */
  private static final int MOST_TAGS = 90;

  private static final int MOST_TAG_BYTES = 10_000;
  private static final int FRAMING_TAGS = 2;

  private static final Pattern UNSENDABLE = Pattern.compile("[\\p{Cs}\\x00]");

  private final StringBuilder text = new StringBuilder();
  private final List<Run> runs = new ArrayList<>();

  public static Styled plain(String text) {
    return new Styled().text(text);
  }

  public Styled text(String words) {
    return add(words, List.of());
  }

  public Styled bold(String words) {
    return add(words, List.of(Tag.named("b")));
  }

  public Styled code(String words) {
    return add(words, List.of(Tag.named("code")));
  }

  public Styled block(String words) {
    return add(words, List.of(Tag.named("pre")));
  }

  public Styled append(Styled other) {
    other.runs.forEach(run -> add(other.text.substring(run.start(), run.end()), run.tags()));
    return this;
  }

  Styled add(String words, List<Tag> tags) {
    if (!words.isEmpty()) {
      runs.add(new Run(text.length(), text.length() + words.length(), tags));
      // Telegram refuses the whole message for half a character, or for a NUL.
      text.append(UNSENDABLE.matcher(words).replaceAll("\uFFFD"));
    }
    return this;
  }

  public String plainText() {
    return text.toString();
  }

  /** At most so many characters, with an ellipsis if any were cut. */
  public static String cut(String words, int longest) {
    return words.length() <= longest ? words : words.substring(0, whole(words, longest - 1)) + "…";
  }

  public List<Part> parts() {
    return parts(LONGEST);
  }

  /** Cuts between paragraphs, lines or words where it can. No part is blank. */
  public List<Part> parts(int longest) {
    List<Part> parts = new ArrayList<>();
    int first = 0;
    for (int start = 0, end; start < text.length(); start = end) {
      while (runs.get(first).end() <= start) {
        first++;
      }
      end = boundary(start, limit(first, start + longest, 0));
      String plain = text.substring(start, end);
      if (!plain.isBlank()) {
        parts.add(new Part(html(first, start, end), plain));
      }
    }
    return parts;
  }

  /** The start that fits in so many characters of one message, with room for a heading. */
  public Styled start(int longest) {
    int end = runs.isEmpty() ? 0 : boundary(0, limit(0, longest, FRAMING_TAGS));
    var start = new Styled();
    runs.stream()
        .takeWhile(run -> run.start() < end)
        .forEach(
            run -> start.add(text.substring(run.start(), Math.min(run.end(), end)), run.tags()));
    return start;
  }

  static String escape(String words) {
    return words.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }

  private int limit(int first, int furthest, int spareTags) {
    int tags = spareTags;
    int bytes = spareTags * "<code></code>".length();
    for (int i = first; i < runs.size() && runs.get(i).start() < furthest; i++) {
      for (Tag tag : runs.get(i).tags()) {
        tags++;
        bytes += tag.open.getBytes(UTF_8).length + tag.close.length();
      }
      if (i > first && (tags > MOST_TAGS || bytes > MOST_TAG_BYTES)) {
        return runs.get(i).start();
      }
    }
    return Math.min(furthest, text.length());
  }

  private int boundary(int start, int limit) {
    if (limit == text.length()) {
      return limit;
    }
    int half = (start + limit) / 2;
    String tail = text.substring(half, limit);
    for (String gap : List.of("\n\n", "\n", " ")) {
      int at = tail.lastIndexOf(gap);
      if (at >= 0) {
        return half + at + gap.length();
      }
    }
    return Math.max(start + 1, whole(text, limit));
  }

  private static int whole(CharSequence words, int end) {
    return Character.isHighSurrogate(words.charAt(end - 1)) ? end - 1 : end;
  }

  private String html(int first, int start, int end) {
    var html = new StringBuilder();
    List<Tag> open = List.of();
    for (int i = first; i < runs.size() && runs.get(i).start() < end; i++) {
      Run run = runs.get(i);
      change(html, open, run.tags());
      open = run.tags();
      html.append(escape(text.substring(Math.max(start, run.start()), Math.min(end, run.end()))));
    }
    change(html, open, List.of());
    return html.toString();
  }

  private static void change(StringBuilder html, List<Tag> from, List<Tag> to) {
    int shared = 0;
    while (shared < Math.min(from.size(), to.size()) && from.get(shared).equals(to.get(shared))) {
      shared++;
    }
    from.subList(shared, from.size()).reversed().forEach(tag -> html.append(tag.close));
    to.subList(shared, to.size()).forEach(tag -> html.append(tag.open));
  }
}
