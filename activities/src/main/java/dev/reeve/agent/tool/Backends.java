package dev.reeve.agent.tool;

import dev.reeve.sandbox.Bubblewrap;
import dev.reeve.sandbox.ContainerSettings;
import dev.reeve.sandbox.Containers;
import dev.reeve.sandbox.Provenance;
import dev.reeve.sandbox.Sandbox;
import dev.reeve.sandbox.SharedLoopback;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which backend builds which jail. */
public final class Backends {
  /** Hears of each container before it is made. */
  public interface Witness {
    void starting(String owner, Provenance made) throws InterruptedException;
  }

  private final Sandbox bubblewrap;
  private final @Nullable Containers containers;
  private final @Nullable Path workspacePath;
  private volatile Witness witness = (_, _) -> {};

  Backends(Jails.Host host, @Nullable ContainerSettings declared) {
    var machine =
        new Sandbox.Host(
            host.reeveHome(),
            host.runDirectory(),
            host.tools(),
            host.environment(),
            host.ownPorts());
    bubblewrap = new Bubblewrap(machine);
    containers = declared == null ? null : new Containers(machine, declared);
    workspacePath = declared == null ? null : declared.workspacePath();
  }

  public boolean usesContainers() {
    return containers != null;
  }

  public void reportTo(Witness witness) {
    this.witness = witness;
  }

  /** For a jail of this owner's that is about to start. */
  Sandbox forAgent(String owner) throws InterruptedException {
    announce(owner);
    return ofAgents();
  }

  SharedLoopback newLoopback() {
    return ofAgents().newLoopback();
  }

  private Sandbox ofAgents() {
    return containers == null ? bubblewrap : containers;
  }

  /** For Reeve's own scripts, which need this machine's programs. */
  Sandbox forHelpers() {
    return bubblewrap;
  }

  /** To be called before each start of an agent's jail. */
  void announce(String owner) throws InterruptedException {
    if (containers != null) {
      witness.starting(owner, Jails.jailing(containers::provenance));
    }
  }

  Path inJail(Path workspace) {
    return Objects.requireNonNullElse(workspacePath, workspace);
  }

  /** Returns what it found. */
  String probe() throws InterruptedException {
    bubblewrap.probe();
    if (containers == null) {
      return "bubblewrap starts with every namespace that Reeve needs";
    }
    containers.probe();
    Provenance made = containers.provenance();
    return "%s %s runs %s (%s)"
        .formatted(made.backend(), made.version(), made.image(), made.imageDigest());
  }

  void reap(String owner) {
    bubblewrap.reap(owner);
    if (containers != null) {
      containers.reap(owner);
    }
  }
}
