package dev.reeve.govern.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads redirections, and the here-documents that they announce. */
final class Redirections {
  private static final List<String> OPERATORS =
      List.of("<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>", ">&", ">|", ">");
  private static final Pattern DESCRIPTOR = Pattern.compile("\\d+-?|-");
  private static final List<String> NO_FILES = List.of("/dev/null", "/dev/stdout", "/dev/stderr");

  private record Document(
      CommandDraft command, Word delimiter, boolean indented, boolean isInput) {}

  private final ShellText text;
  private final WordReader words;
  private final ShellParser parser;
  private final List<Document> announced = new ArrayList<>();

  Redirections(ShellText text, WordReader words, ShellParser parser) {
    this.text = text;
    this.words = words;
    this.parser = parser;
  }

  boolean seesOperator() {
    return text.sees("&>") || (text.seesAnyOf("<>") && text.peek(1) != '(');
  }

  /** {@code descriptor} is the number before the operator, or empty. */
  void read(CommandDraft command, String descriptor) {
    String operator = OPERATORS.stream().filter(text::sees).findFirst().orElseThrow();
    text.take(operator);
    text.skipBlanks();
    Word target = words.read();
    boolean isInput = descriptor.isEmpty() ? operator.startsWith("<") : descriptor.equals("0");
    command.inputs += isInput ? 1 : 0;
    if (operator.equals("<<<")) {
      command.input = isInput ? target : command.input;
    } else if (operator.startsWith("<<")) {
      if (target.text().indexOf(Word.UNKNOWN) >= 0) {
        throw new Unparsable("a here-document's delimiter has a $ in it");
      }
      announced.add(new Document(command, target, operator.endsWith("-"), isInput));
    } else if (!(operator.endsWith("&") && DESCRIPTOR.matcher(target.text()).matches())
        && !NO_FILES.contains(target.text())) {
      command.files.add(target);
      command.writesFile |= operator.contains(">");
    }
  }

  boolean awaitsDocument() {
    return !announced.isEmpty();
  }

  /** Called after a newline, where the announced documents start. */
  void readDocuments(boolean inSubstitution) {
    for (Document document : announced) {
      String body = body(document, inSubstitution);
      Word input = document.delimiter().quoted() ? Word.of(body) : parser.document(body);
      if (document.isInput()) {
        document.command().input = input;
      }
    }
    announced.clear();
  }

  private String body(Document document, boolean inSubstitution) {
    String delimiter = document.delimiter().text();
    StringBuilder body = new StringBuilder();
    while (!text.atEnd()) {
      String line = line(!document.delimiter().quoted());
      int start = 0;
      while (document.indented() && line.startsWith("\t", start)) {
        start++;
      }
      line = line.substring(start);
      if (line.equals(delimiter)) {
        break;
      }
      if (inSubstitution && line.startsWith(delimiter) && line.contains(")")) {
        throw new Unparsable("a here-document may end in the middle of a line");
      }
      body.append(line).append('\n');
    }
    return body.toString();
  }

  private String line(boolean joinsContinuations) {
    StringBuilder line = new StringBuilder();
    while (true) {
      String piece = text.restOfLine();
      int backslashes = 0;
      while (piece.startsWith("\\", piece.length() - 1 - backslashes)) {
        backslashes++;
      }
      line.append(piece);
      if (!text.take("\n") || !joinsContinuations || backslashes % 2 == 0) {
        return line.toString();
      }
      line.setLength(line.length() - 1);
    }
  }
}
