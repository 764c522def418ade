package dev.reeve.control.cluster;

import dev.reeve.base.failure.Failure;
import dev.reeve.record.host.Cluster;
import dev.reeve.record.host.Placement;
import dev.reeve.record.host.Placement.Copy;
import dev.reeve.record.host.Route;
import dev.reeve.record.session.Session;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Sessions;
import dev.reeve.resource.project.ProjectHosts;
import dev.reeve.resource.project.Workplaces;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which host works on a folder: the one that has it while that has a live worker, and
 * otherwise one that can take it from its copy. Where the answer is this host, the folder is here.
 */
public record Router(Cluster cluster, Sessions sessions, ProjectHosts projects, Moves moves) {
  /** For one that does not exist yet, that is the way to its own folder. */
  public Route toSession(SessionId id) throws InterruptedException {
    if (!cluster.self().isCluster()) {
      return Route.HERE;
    }
    Session session = sessions.find(id).orElse(null);
    if (session == null) {
      return toFolder(id.value(), null, null);
    }
    String project = session.project();
    boolean inPlace = isInPlace(session);
    String shared = Workplaces.folderOf(id, session.style());
    Route route =
        project != null && inPlace ? projects.route(project) : toFolder(shared, project, id);
    if (route instanceof Route.Here && (inPlace || !shared.equals(id.value()))) {
      moves.bring(id.value(), isFixed(session) ? Copy.NEVER : Copy.CURRENT);
    }
    return route;
  }

  /** Whether the session is on this host or can begin here. Nothing is moved to make it so. */
  public boolean isAtHand(SessionId id) throws InterruptedException {
    return !cluster.self().isCluster()
        || (foldersOf(id).stream().noneMatch(cluster.placements()::isElsewhere)
            && toSession(id) instanceof Route.Here);
  }

  /** Another host that has the session, if it has a live worker. */
  public Optional<String> otherHostOf(SessionId id) {
    return cluster.self().isCluster()
        ? cluster
            .placements()
            .find(id.value())
            .filter(found -> !cluster.placements().isHere(found))
            .map(Placement::host)
            .filter(cluster.hosts().working()::contains)
        : Optional.empty();
  }

  /** The way to a run's worktree, which the run makes. */
  public Route toWorktree(String run, String project) throws InterruptedException {
    return toFolder(run, project, null);
  }

  /**
   * The way to work that stays on the host where it begins, which is the project's if it has one.
   */
  public Route toFixed(String name, @Nullable String project) throws InterruptedException {
    if (cluster.placements().find(name).isEmpty()) {
      Route first = firstHost(name, project);
      if (!(first instanceof Route.Here)) {
        return first;
      }
    }
    Placement placed = cluster.placements().place(name, Copy.NEVER);
    return toHolder(placed)
        .orElseGet(() -> cluster.placements().take(placed) ? Route.HERE : anyWorker());
  }

  /** Whether the session's files stay on their host, and out of the blob store. */
  boolean isFixed(SessionId id) {
    return sessions.find(id).filter(this::isFixed).isPresent();
  }

  private boolean isFixed(Session session) {
    return isInPlace(session)
        || cluster
            .placements()
            .find(Workplaces.folderOf(new SessionId(session.id()), session.style()))
            .filter(found -> found.copy() == Copy.NEVER)
            .isPresent();
  }

  private static boolean isInPlace(Session session) {
    return session.project() != null && !session.worktree();
  }

  /** The folders that hold the session's files. */
  List<String> foldersOf(SessionId id) {
    return Stream.concat(
            sessions.find(id).map(found -> Workplaces.folderOf(id, found.style())).stream(),
            Stream.of(id.value()))
        .distinct()
        .toList();
  }

  private Route toFolder(String folder, @Nullable String project, @Nullable SessionId asker)
      throws InterruptedException {
    Placement placed = cluster.placements().find(folder).orElse(null);
    if (placed == null) {
      Route first = firstHost(folder, project);
      if (!(first instanceof Route.Here)) {
        return first;
      }
      placed = moves.begin(folder, Copy.CURRENT);
    } else if (project != null && placed.copy() == Copy.CURRENT && !Moves.hasWorktree(placed)) {
      // The worktree is yet to be made, and only the project's host can make it.
      Route route = projects.route(project);
      if (route instanceof Route.Here) {
        moves.bring(folder, Copy.CURRENT);
      }
      return route;
    }
    Optional<Route> settled = toHolder(placed);
    if (settled.isPresent()) {
      return settled.get();
    }
    if (!cluster.self().isWorker()) {
      return anyWorker();
    }
    if (project != null) {
      Optional<String> able = moves.hostWithRepository(project, placed);
      if (able.isEmpty()) {
        return Route.waitFor(
            placed.host(),
            "No other worker has the repository of %s with the session's first commit."
                .formatted(project));
      }
      if (!able.get().equals(cluster.self().host())) {
        return new Route.There(able.get());
      }
    }
    if (!moves.take(placed, project, asker)) {
      throw Failure.unavailable("host_unavailable", "The workspace is being moved. Try again.");
    }
    return Route.HERE;
  }

  /** Empty if the folder is free to be taken. */
  private Optional<Route> toHolder(Placement placed) {
    if (cluster.placements().isHere(placed)) {
      return Optional.of(Route.HERE);
    }
    if (cluster.hosts().working().contains(placed.host())) {
      return Optional.of(new Route.There(placed.host()));
    }
    if (cluster.hosts().isRemoved(placed.host())) {
      return Optional.empty();
    }
    if (placed.copy() == Copy.BEHIND && !cluster.self().trustsSilence()) {
      // A move would lose files, and their host may be about to renew.
      return Optional.of(new Route.There(placed.host()));
    }
    return placed.isMovable()
        ? Optional.empty()
        : Optional.of(
            Route.waitFor(placed.host(), "It has the workspace, of which there is no copy."));
  }

  private Route firstHost(String folder, @Nullable String project) throws InterruptedException {
    Route route = project == null ? toFounder(folder) : projects.route(project);
    return route instanceof Route.Here && !cluster.self().isWorker() ? anyWorker() : route;
  }

  private Route toFounder(String folder) {
    return cluster
        .hosts()
        .founderOf(folder)
        .filter(host -> !host.equals(cluster.self().host()))
        .map(host ->
            cluster.hosts().working().contains(host)
                ? new Route.There(host)
                : Route.waitFor(host, "It worked alone until now, and may have the workspace."))
        .orElse(Route.HERE);
  }

  private Route anyWorker() {
    List<String> working = cluster.hosts().working();
    if (working.contains(cluster.self().host())) {
      return new Route.There(cluster.self().host());
    }
    return working.isEmpty()
        ? new Route.Nowhere("No worker is running.")
        : new Route.There(working.getFirst());
  }
}
