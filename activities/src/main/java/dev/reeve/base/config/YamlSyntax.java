package dev.reeve.base.config;

import java.io.StringReader;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Turns text into YAML nodes, within limits. It constructs no objects. */
final class YamlSyntax {
  private static final int MAX_NESTING = 32;
  private static final int MAX_ALIASES = 50;

  private YamlSyntax() {}

  /** Null for a document without content. */
  static @Nullable Node compose(TextFile file, String text) {
    file.checkSize(text.length());
    LoaderOptions limits = new LoaderOptions();
    limits.setNestingDepthLimit(MAX_NESTING);
    limits.setMaxAliasesForCollections(MAX_ALIASES);
    // Text copied from a web page has no-break spaces, which YAML would take for letters.
    StreamReader reader = new StreamReader(new StringReader(text.replace('\u00A0', ' ')));
    try {
      return new Composer(new ParserImpl(reader, limits), new Resolver(), limits).getSingleNode();
    } catch (MarkedYAMLException e) {
      Mark mark = e.getProblemMark();
      throw file.error(mark.getLine() + 1, "not valid YAML: " + describe(e));
    } catch (ReaderException e) {
      long line =
          text.substring(0, Math.max(0, text.indexOf(e.getCodePoint())) + 1).lines().count();
      throw file.error(
          (int) line, "remove the control character U+%04X.".formatted(e.getCodePoint()));
    } catch (YAMLException e) {
      throw file.error(reader.getLine() + 1, "past a limit: " + e.getMessage() + ".");
    }
  }

  /** The library's own message quotes the line, which may hold a secret. */
  private static String describe(MarkedYAMLException e) {
    String context = e.getContext() == null ? "" : e.getContext();
    if (context.contains("alias") || e.getProblem().contains("alias")) {
      return "an unknown alias. Put quotes around a value that starts with *.";
    }
    if (e.getProblem().contains("'`'")) {
      return "remove the lines of ``` around it, or put quotes around a value that starts with `.";
    }
    Mark start = e.getContextMark();
    String where =
        start == null ? "" : " (" + context + " from line " + (start.getLine() + 1) + ")";
    return e.getProblem().strip() + where + ".";
  }
}
