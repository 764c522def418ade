package dev.reeve.record.audit;

import dev.reeve.base.text.Hidden;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** RFC 4180 rows in which a spreadsheet finds no formula. */
final class Csv {
  /** Without it, Excel does not take the file for UTF-8. */
  static final String BYTE_ORDER_MARK = "\uFEFF";

  /**
   * A spreadsheet that is set to split at semicolons or tabs overlooks the quotes, so a cell can
   * also begin after one of those or after a line break.
   */
  private static final Pattern FORMULA =
      Pattern.compile("(?:^|(?<=[;\\t\\n]))(?=[ \"]*+[=+\\-@＝＋－＠])");

  private Csv() {}

  static String row(Stream<String> cells) {
    return cells.map(Csv::cell).collect(Collectors.joining(",", "", "\r\n"));
  }

  private static String cell(String text) {
    if (text.isEmpty()) {
      return text;
    }
    String inert = FORMULA.matcher(Hidden.spelledOut(text)).replaceAll("'");
    return '"' + inert.replace("\"", "\"\"") + '"';
  }
}
