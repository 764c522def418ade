package dev.reeve.agent.pullrequest;

import dev.reeve.agent.harness.Turn;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.History;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.StoredEvent;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What a turn has done towards a pull request. */
public final class TurnWork {
  private static final int PAGE = 200;

  private final Journal journal;
  private final Checkouts checkouts;

  public TurnWork(Journal journal, Checkouts checkouts) {
    this.journal = journal;
    this.checkouts = checkouts;
  }

  /** The last call of the tool that the gate ruled on. The transcript may have lost it. */
  Optional<String> lastAttempt(Turn turn) throws InterruptedException {
    turn.journal().commit();
    Optional<String> call = Optional.empty();
    long after = turn.journal().history().firstSequenceOfTurn();
    List<StoredEvent> page;
    do {
      page = journal.read(turn.journal().owner(), after, PAGE);
      for (StoredEvent stored : page) {
        after = stored.sequence();
        if (stored.type().startsWith("action.")) {
          call = attempt(stored.event()).map(Optional::of).orElse(call);
        }
      }
    } while (!page.isEmpty());
    return call;
  }

  /** The paths that are left to commit. Absent if there are none, and the turn made no commit. */
  Optional<List<String>> uncommitted(Turn turn, int limit) throws InterruptedException {
    if (turn.journal().history().workspaceScan().isEmpty()) {
      return Optional.empty();
    }
    Checkouts.State head = checkouts.state(turn.tools());
    List<String> paths = checkouts.unmasked(turn.tools(), head.uncommitted(), limit);
    boolean hasCommitted = head.committed().getEpochSecond() >= start(turn).getEpochSecond();
    return paths.isEmpty() && !hasCommitted ? Optional.empty() : Optional.of(paths);
  }

  private Instant start(Turn turn) {
    History history = turn.journal().history();
    return journal
        .read(turn.journal().owner(), history.firstSequenceOfTurn() - 1, 1)
        .getFirst()
        .at();
  }

  private static Optional<String> attempt(Event event) {
    return switch (event) {
      case Event.ActionStarted it when it.tool().equals(OpenPullRequestTool.NAME) ->
          Optional.of(it.call());
      case Event.ActionDenied it when it.tool().equals(OpenPullRequestTool.NAME) ->
          Optional.of(it.call());
      default -> Optional.empty();
    };
  }
}
