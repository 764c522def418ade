package dev.reeve.resource.project;

import dev.reeve.base.failure.Failure;
import dev.reeve.record.host.Cluster;
import dev.reeve.record.host.Errands;
import dev.reeve.record.host.Placement;
import dev.reeve.record.host.Route;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** In a cluster, each project belongs to the one host that has its directory. */
public final class ProjectHosts {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private record Directory(String path, @Nullable String name) {}

  private final Projects projects;
  private final Cluster cluster;
  private final Errands.Errand<Directory, Project> registration;

  public ProjectHosts(Projects projects, Cluster cluster) {
    this.projects = projects;
    this.cluster = cluster;
    registration =
        cluster.errands().define("register", Directory.class, Project.class, this::registerHere);
  }

  /** The name of a project's placement. */
  public static String folderOf(String project) {
    return "project/" + project;
  }

  /** Registers the directory on a worker that has it: this host's, or else the oldest. */
  public Project register(String path, @Nullable String name) throws InterruptedException {
    if (!cluster.self().isCluster()) {
      return projects.register(path, name);
    }
    Optional<String> founder = cluster.hosts().founder();
    Optional<Project> known = projects.at(path);
    if (known.isPresent() && founder.isPresent() && placement(known.get().name()).isEmpty()) {
      return known.get();
    }
    // A host other than the project's own would refuse it. Only this one's is the caller's.
    Optional<String> own = known.flatMap(project -> placement(project.name())).map(Placement::host);
    List<String> hosts =
        cluster.hosts().working().stream()
            .sorted(
                Comparator.<String, Boolean>comparing(host -> !host.equals(cluster.self().host()))
                    .thenComparing(host -> !own.equals(Optional.of(host))))
            .toList();
    String why = "No worker is running.";
    for (String host : hosts) {
      try {
        return registration.on(host, new Directory(path, name), PATIENCE);
      } catch (Failure failure) {
        if (!failure.code().equals("invalid_workspace") && !isSilence(failure)) {
          throw failure;
        }
        why = "On " + host + ": " + failure.getMessage();
      }
    }
    throw Failure.invalid("invalid_workspace", "No running worker has that directory. " + why);
  }

  /** The way to the project's directory. One that has no host gets one. */
  public Route route(String name) throws InterruptedException {
    if (!cluster.self().isCluster()) {
      return Route.HERE;
    }
    Optional<String> host =
        placement(name).map(Placement::host).or(() -> cluster.hosts().founder());
    if (host.isEmpty()) {
      String path = projects.get(name).path();
      try {
        var _ = register(path, name);
      } catch (Failure _) {
        // It still has no host.
      }
      host = placement(name).map(Placement::host);
      if (host.isEmpty()) {
        return new Route.Nowhere(
            "Waiting for a worker that has %s, the directory of the project %s."
                .formatted(path, name));
      }
    }
    if (host.get().equals(cluster.self().host())) {
      return Route.HERE;
    }
    return cluster.hosts().working().contains(host.get())
        ? new Route.There(host.get())
        : Route.waitFor(host.get(), "It has the directory of the project " + name + ".");
  }

  /** Gives this host the projects that have none, if it has their directories. */
  public void adopt() {
    cluster
        .placements()
        .placeAll(
            projects.onThisDisk().stream().map(ProjectHosts::folderOf).toList(),
            Placement.Copy.NEVER);
  }

  private Project registerHere(Directory directory) {
    Project project = projects.register(directory.path(), directory.name());
    Placement placed = cluster.placements().place(folderOf(project.name()), Placement.Copy.NEVER);
    if (cluster.placements().isHere(placed)
        || (cluster.hosts().isRemoved(placed.host()) && cluster.placements().take(placed))) {
      return project;
    }
    throw Failure.conflict(
        "project_elsewhere",
        "%s is already the project %s on the host %s, and a path names one project. Use another path, or that project by its name."
            .formatted(project.path(), project.name(), placed.host()));
  }

  /** Empty if its host has been removed. */
  private Optional<Placement> placement(String name) {
    return cluster
        .placements()
        .find(folderOf(name))
        .filter(found -> !cluster.hosts().isRemoved(found.host()));
  }

  private static boolean isSilence(Failure failure) {
    return failure.code().equals("host_unavailable");
  }
}
