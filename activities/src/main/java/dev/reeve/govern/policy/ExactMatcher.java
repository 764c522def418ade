package dev.reeve.govern.policy;

import dev.reeve.resource.brain.CommandPattern;
import dev.reeve.resource.brain.Glob;
import java.util.ArrayList;
import java.util.List;

/** The reading for an allow: word for word, assignments and the program's directory included. */
record ExactMatcher(CommandPattern pattern) implements CommandMatcher {
  @Override
  public Match match(Part part) {
    SimpleCommand command = part.command();
    if (part.isObscure() || command.writesFile()) {
      return Match.NO;
    }
    List<Word> words = new ArrayList<>(command.assignments());
    words.addAll(command.words());
    List<Glob> required = pattern.required();
    if (pattern.open() ? words.size() < required.size() : words.size() != required.size()) {
      return Match.NO;
    }
    for (int i = 0; i < required.size(); i++) {
      Word word = words.get(i);
      Glob glob = required.get(i);
      boolean last = pattern.open() && i == required.size() - 1;
      if ((word.isMany() && !last) || !glob.matches(word.shape()) || escapes(glob, word)) {
        return Match.NO;
      }
    }
    // Else "git*" would allow the assignment in "gitx=1 rm", or a script at "gitx/run".
    String first = required.getFirst().toString();
    boolean sameKind =
        first.contains("=") != command.assignments().isEmpty()
            && (first.contains("/")
                || first.contains("=")
                || !words.getFirst().text().contains("/"));
    return sameKind ? Match.YES : Match.NO;
  }

  /** A star in {@code scripts/*} does not lead out of that directory. */
  private static boolean escapes(Glob glob, Word word) {
    String text = glob.toString();
    return text.contains("/") && !text.contains("..") && ("/" + word.text() + "/").contains("/../");
  }
}
