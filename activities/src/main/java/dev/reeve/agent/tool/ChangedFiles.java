package dev.reeve.agent.tool;

import dev.reeve.record.action.Action;
import dev.reeve.record.journal.FileChange;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.resource.project.Workplace;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Protects the workspace from a turn's actions, and knows what they changed. */
public interface ChangedFiles {
  /**
   * Called before each permitted action.
   *
   * @throws dev.reeve.base.failure.Failure if the action may write and could not be undone
   */
  void before(Action action, JournalWriter journal, Workplace workplace)
      throws InterruptedException;

  /**
   * Called as the turn ends. Empty if its changes cannot be known. The workplace is asked for only
   * if the turn may have written.
   */
  Optional<List<FileChange>> of(JournalWriter turn, Supplier<Workplace> workplace)
      throws InterruptedException;
}
