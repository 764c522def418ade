package dev.reeve.agent.workspace;

import dev.reeve.agent.harness.Turn;
import dev.reeve.agent.turn.TurnHook;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.resource.project.Workplace;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Makes a session's worktree before its first turn, and updates its branch as each turn rests. */
public final class WorktreeHook implements TurnHook {
  private final Worktrees worktrees;
  private final Map<JournalWriter, Workplace> running = new ConcurrentHashMap<>();

  public WorktreeHook(Worktrees worktrees) {
    this.worktrees = worktrees;
  }

  @Override
  public void opening(Turn turn) throws InterruptedException {
    Workplace workplace = turn.workplace();
    if (workplace.isWorktree()) {
      boolean forked = Files.isDirectory(workplace.workspace().resolveSibling(Worktrees.SEED));
      worktrees.createIfMissing(workplace).ifPresent(branch -> announce(turn, branch, forked));
      running.put(turn.journal(), workplace);
    }
  }

  private static void announce(Turn turn, Branch branch, boolean forked) {
    turn.notice(
        "The session works on the branch %s, from commit %.12s, in %s.%s"
            .formatted(
                branch.name(),
                branch.commit(),
                turn.workplace().workspace(),
                forked ? "" : " Your uncommitted changes are not in it."));
    turn.journal()
        .append(
            new Event.AgentTold(
                "You are in a checkout of your own, on the branch %s. The user sees what you commit to it."
                    .formatted(branch.name())));
  }

  @Override
  public void leaving(JournalWriter journal) {
    Workplace workplace = running.remove(journal);
    if (workplace == null || journal.history().workspaceScan().isEmpty()) {
      return;
    }
    try {
      publish(worktrees, workplace, journal);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  static void publish(Worktrees worktrees, Workplace workplace, JournalWriter journal)
      throws InterruptedException {
    try {
      var _ = worktrees.publish(workplace);
    } catch (Failure | UncheckedIOException e) {
      journal.append(new Event.Notice(String.valueOf(e.getMessage())));
    }
  }
}
