package dev.reeve.automation.upkeep;

import static dev.reeve.migrations.jooq.Tables.ADMISSIONS;
import static dev.reeve.migrations.jooq.Tables.RUNS;
import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static dev.reeve.migrations.jooq.Tables.TRIALS;
import static org.jooq.impl.DSL.select;

import dev.reeve.automation.scenario.RunDeletions;
import dev.reeve.base.config.RetentionSettings;
import dev.reeve.base.db.Database;
import dev.reeve.base.failure.Failure;
import dev.reeve.control.conversation.Deletions;
import dev.reeve.control.conversation.SessionFolders;
import dev.reeve.record.session.SessionId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jooq.Condition;
import org.jspecify.annotations.Nullable;

/**
 * Deletes what has outlived its retention. It is safe in several processes at once.
 *
 * @param brainCopies where the brain's revisions and runners are unpacked
 */
public record Pruning(
    Database database,
    Deletions sessionDeletions,
    RunDeletions runDeletions,
    Path sessions,
    Path brainCopies) {
  /**
   * How many of one kind went, or would.
   *
   * @param before null if they are kept for ever
   */
  public record Pruned(String kind, @Nullable Instant before, int count) {}

  private interface Prune {
    int apply(Instant before, boolean dryRun) throws IOException, InterruptedException;
  }

  private static final Duration REFUSALS = Duration.ofDays(30);
  private static final Duration BRAIN_COPIES = Duration.ofDays(7);

  public List<Pruned> run(RetentionSettings ages, Instant now, boolean dryRun)
      throws InterruptedException {
    try {
      List<Pruned> pruned =
          List.of(
              prune("sessions", ages.sessions(), now, dryRun, this::oldSessions),
              prune("runs", ages.runs(), now, dryRun, this::oldRuns),
              prune("artifacts", ages.artifacts(), now, dryRun, this::oldArtifacts),
              prune("trial-workspaces", ages.trialWorkspaces(), now, dryRun, this::trialWorkspaces),
              prune("refused-admissions", REFUSALS, now, dryRun, this::refusals),
              prune("brain-copies", BRAIN_COPIES, now, dryRun, this::oldBrainCopies));
      if (!dryRun) {
        sessionDeletions.emptyTrash();
      }
      return pruned;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Pruned prune(
      String kind, @Nullable Duration age, Instant now, boolean dryRun, Prune prune)
      throws IOException, InterruptedException {
    return age == null
        ? new Pruned(kind, null, 0)
        : new Pruned(kind, now.minus(age), prune.apply(now.minus(age), dryRun));
  }

  private int oldSessions(Instant before, boolean dryRun) throws InterruptedException {
    Condition unused = Unused.session(before);
    int count = 0;
    for (String id : database.sql().fetchValues(select(SESSIONS.ID).from(SESSIONS).where(unused))) {
      count += dryRun || sessionDeletions.deleteIf(new SessionId(id), unused) ? 1 : 0;
    }
    return count;
  }

  private int oldRuns(Instant before, boolean dryRun) {
    int count = 0;
    for (String id : runs(Unused.run(before))) {
      count += dryRun || deleteRun(id) ? 1 : 0;
    }
    return count;
  }

  private boolean deleteRun(String id) {
    try {
      runDeletions.delete(id);
      return true;
    } catch (Failure failure) {
      // It has been retried or deleted meanwhile.
      if (failure.kind() == Failure.Kind.CONFLICT || failure.kind() == Failure.Kind.NOT_FOUND) {
        return false;
      }
      throw failure;
    }
  }

  private int oldArtifacts(Instant before, boolean dryRun) {
    var artifacts = new OldArtifacts(database, new SessionFolders(sessions));
    return dryRun ? artifacts.count(before) : artifacts.delete(before);
  }

  private int trialWorkspaces(Instant before, boolean dryRun) throws InterruptedException {
    int count = 0;
    for (String id : runs(Unused.run(before).and(RUNS.ID.in(select(TRIALS.RUN_ID).from(TRIALS))))) {
      if (Files.exists(sessions.resolve(id))) {
        count++;
        if (!dryRun) {
          sessionDeletions.deleteDirectory(new SessionId(id));
        }
      }
    }
    return count;
  }

  private int refusals(Instant before, boolean dryRun) {
    return dryRun
        ? database.sql().fetchCount(ADMISSIONS, Unused.refusal(before))
        : database.sql().deleteFrom(ADMISSIONS).where(Unused.refusal(before)).execute();
  }

  private int oldBrainCopies(Instant before, boolean dryRun) throws IOException {
    List<Path> unused = new BrainCopies(database, brainCopies, sessions).unusedSince(before);
    if (!dryRun) {
      unused.forEach(new SessionFolders(sessions)::discard);
    }
    return unused.size();
  }

  private List<String> runs(Condition which) {
    return database.sql().fetchValues(select(RUNS.ID).from(RUNS).where(which));
  }
}
