package dev.reeve.resource.snapshot;

import dev.reeve.record.journal.FileChange;
import java.util.List;

/**
 * What an undo or its revert did.
 *
 * @param turn the first turn concerned
 * @param paths how many it changed, with directories, ignored files and git's own
 * @param changedFiles those among them that git would show
 * @param gitChanged whether git's own are among them, such as its branches and index
 * @param overwritten where a forced undo replaced someone else's change
 */
public record Undone(
    int turn,
    int paths,
    List<FileChange> changedFiles,
    boolean gitChanged,
    List<String> overwritten) {
  static Undone nothing(int turn) {
    return new Undone(turn, 0, List.of(), false, List.of());
  }
}
