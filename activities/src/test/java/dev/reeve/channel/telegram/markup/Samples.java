package dev.reeve.channel.telegram.markup;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** Markdown as a careless model might write it. */
public final class Samples {
  private static final List<String> PIECES =
      List.of(
          "word",
          " ",
          " ",
          "\n",
          "\n\n",
          "*",
          "**",
          "_",
          "~~",
          "`",
          "`x<y`",
          "**bold**",
          "\n```java\n",
          "\n```\n",
          "\n```\"><b>\n",
          "\n> ",
          "\n> > ",
          "\n- ",
          "\n  1. ",
          "\n# ",
          "\n---\n",
          "<b>",
          "</pre>",
          "<",
          "&",
          "&lt;",
          "&#xD800;",
          "🙂",
          "яж",
          "[a `b`](https://example.com/?a=1&b=2)",
          "[c](https://example.com/\"x)",
          "[d](javascript:x)",
          "![e](f.png)",
          "<https://example.com>",
          "\n\n| a | b |\n| - | - |\n| **1** | <2> |\n",
          "\\");

  private Samples() {}

  public static String markdown(Random random, int pieces) {
    return random
        .ints(pieces, 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }
}
