package dev.reeve.control.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.reeve.agent.workspace.Branch;
import dev.reeve.agent.workspace.FolderCopies;
import dev.reeve.agent.workspace.Worktrees;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.lease.Leases;
import dev.reeve.control.conversation.SessionFolders;
import dev.reeve.record.host.Cluster;
import dev.reeve.record.host.CopiedObjects;
import dev.reeve.record.host.Errands;
import dev.reeve.record.host.Placement;
import dev.reeve.record.host.Placement.Copy;
import dev.reeve.record.session.SessionId;
import dev.reeve.resource.project.Projects;
import dev.reeve.resource.snapshot.Parcels;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings folders to this host from their copies. */
public final class Moves {
  private static final Logger log = LoggerFactory.getLogger(Moves.class);
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** What this host's disk is changed through. */
  public record Disk(
      SessionFolders folders,
      Leftovers leftovers,
      Parcels parcels,
      FolderCopies copies,
      Worktrees worktrees) {}

  private record Wanted(String project, String commit) {}

  private final Cluster cluster;
  private final Leases leases;
  private final Projects projects;
  private final Disk disk;
  private final Errands.Errand<Wanted, Boolean> hasRepository;

  public Moves(Cluster cluster, Leases leases, Projects projects, Disk disk) {
    this.cluster = cluster;
    this.leases = leases;
    this.projects = projects;
    this.disk = disk;
    hasRepository =
        cluster
            .errands()
            .define(
                "find repository",
                Wanted.class,
                Boolean.class,
                wanted -> disk.worktrees().has(projects.here(wanted.project()), wanted.commit()));
  }

  /** Gives a folder that has no host to this one, unless another is quicker. */
  public Placement begin(String folder, Copy copy) throws InterruptedException {
    disk.leftovers().clear(folder);
    // What is there already dates from when this host was alone.
    boolean older = copy == Copy.CURRENT && disk.leftovers().exists(folder);
    return cluster.placements().place(folder, older ? Copy.NONE : copy);
  }

  /** Has a session's own folder follow its workspace, with whatever its copy holds. */
  void bring(String folder, Copy copy) throws InterruptedException {
    Placement placed = cluster.placements().find(folder).orElse(null);
    if (placed == null) {
      placed = begin(folder, copy);
    }
    if (!cluster.placements().isHere(placed) && !take(placed, null, null)) {
      throw Failure.unavailable("host_unavailable", "The session is being moved. Try again.");
    }
  }

  static boolean hasWorktree(Placement placed) {
    return branch(placed).isPresent();
  }

  /** The oldest working host with a repository at the project's path that the worktree fits. */
  Optional<String> hostWithRepository(String project, Placement placed)
      throws InterruptedException {
    var wanted = new Wanted(project, branch(placed).map(Branch::baseCommit).orElse("HEAD"));
    for (String host : cluster.hosts().working()) {
      try {
        if (hasRepository.on(host, wanted, PATIENCE)) {
          return Optional.of(host);
        }
      } catch (Failure e) {
        log.debug("{} cannot take a worktree of {}: {}", host, project, e.getMessage());
      }
    }
    return Optional.empty();
  }

  /**
   * Unpacks the folder and makes it this host's. False if its own host was quicker to write.
   *
   * @param project of a worktree in it
   * @param asker the session whose user is to be told
   */
  boolean take(Placement seen, @Nullable String project, @Nullable SessionId asker)
      throws InterruptedException {
    var folder = new SessionId(seen.folder());
    try (var _ = leases.acquire("move " + seen.folder())) {
      Placement now = cluster.placements().find(seen.folder()).orElse(null);
      if (now == null || !now.equals(seen)) {
        return now != null && cluster.placements().isHere(now);
      }
      disk.leftovers().clear(seen.folder());
      // What is still there is unknown to the cluster, as in a home that has lost its name.
      disk.leftovers().strand(seen.folder());
      Path draft = disk.folders().newDraft();
      String news = news(seen);
      disk.parcels()
          .unpack(
              requireNonNullElse(seen.parcel(), Parcels.empty()),
              new CopiedObjects(cluster.placements(), seen.folder()),
              draft,
              seen.copy() == Copy.CURRENT && seen.parcel() == null
                  ? Optional.empty()
                  : Optional.of("[Reeve] " + news + " Install and build again what you need."));
      disk.folders().install(draft, folder);
      if (project != null) {
        relink(project, folder);
      }
      if (!cluster.placements().take(seen)) {
        disk.leftovers().discard(seen.folder());
        return false;
      }
      log.info("{}: {}", seen.folder(), news);
      if (asker != null) {
        disk.copies().announce(asker, news);
      }
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A failure leaves no folder, which each further attempt would set aside. */
  private void relink(String project, SessionId folder) throws IOException {
    try {
      disk.worktrees().relink(projects.here(project), disk.folders().of(folder));
    } catch (IOException | RuntimeException e) {
      disk.leftovers().discard(folder.value());
      throw e;
    }
  }

  private String news(Placement seen) {
    String moved =
        "The session has moved from the host %s to %s."
            .formatted(seen.host(), cluster.self().host());
    if (seen.copy() == Copy.CURRENT) {
      return moved + " Its files are as it left them, less build output and temporary files.";
    }
    return moved
        + (seen.copiedAt() == null
            ? " The files that it had written are lost."
            : " Its files are as they were at %s, and later changes are lost."
                .formatted(seen.copiedAt().truncatedTo(ChronoUnit.SECONDS)));
  }

  private static Optional<Branch> branch(Placement placed) {
    return Optional.ofNullable(placed.parcel())
        .flatMap(parcel -> Parcels.document(parcel, Worktrees.BRANCH_FILE, Branch.class));
  }
}
