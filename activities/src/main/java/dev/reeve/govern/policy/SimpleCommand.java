package dev.reeve.govern.policy;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One program with its arguments. A loop's list, a test and a block's redirections are commands
 * without words.
 *
 * @param files the targets of its redirections, and other words that are not arguments
 * @param input its here-document or here-string
 */
record SimpleCommand(
    List<Word> assignments,
    List<Word> words,
    List<Word> files,
    boolean writesFile,
    @Nullable Word input) {

  static final SimpleCommand EMPTY =
      new SimpleCommand(List.of(), List.of(), List.of(), false, null);

  /** The command that this one starts, with the same redirections. */
  SimpleCommand running(List<Word> moreAssignments, List<Word> inner) {
    return new SimpleCommand(
        Stream.concat(assignments.stream(), moreAssignments.stream()).toList(),
        inner,
        files,
        writesFile,
        input);
  }

  String line() {
    return Stream.concat(assignments.stream(), words.stream())
        .map(Word::text)
        .collect(joining(" "));
  }
}
