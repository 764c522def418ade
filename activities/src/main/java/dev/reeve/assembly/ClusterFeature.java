package dev.reeve.assembly;

import static java.util.Objects.requireNonNull;

import dev.reeve.agent.turn.TurnDriver;
import dev.reeve.base.failure.Failure;
import dev.reeve.control.cluster.Absences;
import dev.reeve.control.cluster.DistantStops;
import dev.reeve.control.cluster.Leftovers;
import dev.reeve.control.cluster.Moves;
import dev.reeve.control.cluster.Router;
import dev.reeve.control.cluster.SessionVisits;
import dev.reeve.control.cluster.Visits;
import dev.reeve.control.conversation.SessionFolders;
import dev.reeve.control.conversation.Stops;
import dev.reeve.record.host.Cluster;
import dev.reeve.record.host.Hosts;
import dev.reeve.record.session.SessionId;
import dev.reeve.resource.project.ProjectHosts;
import dev.reeve.resource.snapshot.Parcels;
import dev.reeve.resource.snapshot.Snapshots;
import org.jspecify.annotations.Nullable;

/**
 * Several homes on the same servers. Until a second one joins, all of it passes straight through.
 */
public final class ClusterFeature {
  private final Foundation foundation;
  private final WorkspaceFeature workspaces;
  private final Leftovers leftovers;
  private final Visits visits;
  private final DistantStops distantStops;
  private @Nullable Stops stops;
  private @Nullable Absences absences;
  private @Nullable SessionVisits sessions;
  private volatile @Nullable HostDuties duties;

  ClusterFeature(Foundation foundation, WorkspaceFeature workspaces, SessionFolders folders) {
    this.foundation = foundation;
    this.workspaces = workspaces;
    Cluster cluster = foundation.cluster();
    Records records = foundation.records();
    Snapshots snapshots = workspaces.snapshots().all();
    leftovers =
        new Leftovers(
            cluster.placements(),
            records.leases(),
            folders,
            snapshots,
            foundation.resources().jails(),
            foundation.resources().site().home().resolve("stranded"));
    var disk =
        new Moves.Disk(
            folders,
            leftovers,
            new Parcels(snapshots),
            workspaces.copies(),
            WorkspaceFeature.worktrees(foundation));
    var router =
        new Router(
            cluster,
            records.sessions(),
            foundation.projectHosts(),
            new Moves(cluster, records.leases(), foundation.projects(), disk));
    visits = new Visits(cluster, router, workspaces.copies());
    distantStops = new DistantStops(router, () -> requireNonNull(stops));
  }

  /** These are built on the driver, which comes later. */
  void connect(Stops stops, TurnDriver driver, ControlFeature control) {
    this.stops = stops;
    absences = new Absences(foundation.records().claims(), driver);
    sessions = new SessionVisits(visits, workspaces.changes(), control.forks());
  }

  /** Whether this process may run the session's turn now. On one host, that asks no server. */
  boolean mayRunHere(SessionId id) {
    try {
      return visits.router().isAtHand(id);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  public Cluster stores() {
    return foundation.cluster();
  }

  public ProjectHosts projects() {
    return foundation.projectHosts();
  }

  public SessionVisits sessions() {
    return requireNonNull(sessions);
  }

  /** Refuses what would change only this host's home. */
  public void requireOneHost(String instead) {
    if (stores().self().isCluster()) {
      throw Failure.conflict(
          "not_in_cluster", "This would reach only one host of the cluster. " + instead);
    }
  }

  /** The activities of sessions, runs and comparisons, for a worker to register. */
  public Object activities(Reeve reeve) {
    return new RoutedActivities(
        visits.router(),
        requireNonNull(absences),
        foundation.projects(),
        new TemporalFeature(reeve).activities(),
        reeve.scenarios().activities(),
        reeve.trials().activities());
  }

  /** Makes this process known to the other hosts, until the result is closed. */
  public AutoCloseable join(Reeve reeve, boolean worker, Hosts.@Nullable Listener api) {
    var joined = new HostDuties(reeve, foundation, leftovers, workspaces.copies());
    duties = joined;
    joined.begin(worker, api);
    return joined;
  }

  /** Runs the action once this host is one of several, which may be now, later or never. */
  public void onceInCluster(Runnable action) {
    HostDuties joined = duties;
    if (joined != null) {
      joined.onceInCluster(action);
    }
  }

  Visits visits() {
    return visits;
  }

  Stops.Elsewhere distantStops() {
    return distantStops;
  }
}
