package dev.reeve.govern.policy;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A simple command while it is read. Its here-document follows only after its line. */
final class CommandDraft {
  final List<Word> assignments = new ArrayList<>();
  final List<Word> words = new ArrayList<>();
  final List<Word> files = new ArrayList<>();
  boolean writesFile;

  /** Counts the redirections of standard input, of which the last one holds. */
  int inputs;

  @Nullable Word input;

  boolean isEmpty() {
    return assignments.isEmpty() && words.isEmpty() && files.isEmpty();
  }

  SimpleCommand build() {
    return new SimpleCommand(assignments, words, files, writesFile, inputs == 1 ? input : null);
  }
}
