package dev.reeve.agent.tool;

import dev.reeve.base.config.Config;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.project.Workplace;
import dev.reeve.sandbox.JailSpec;
import dev.reeve.sandbox.Mount;
import dev.reeve.sandbox.Network;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Works out what a jail is made of: its directories, mounts and variables. */
final class JailSpecs {
  static final Duration UNTIL_CLOSED = Duration.ofDays(36_500);

  private final Jails.Host host;
  private final Config.Jail settings;

  JailSpecs(Jails.Host host, Config.Jail settings) {
    this.host = host;
    this.settings = settings;
  }

  JailSpec of(
      String owner,
      Workplace workplace,
      List<String> command,
      Furnishings jail,
      Network network,
      Duration timeout) {
    try {
      return new JailSpec(
          owner,
          command,
          environment(jail),
          storage(workplace, jail),
          network,
          jail.hostPorts,
          timeout);
    } catch (IOException e) {
      throw Jails.unavailable("The session's directories could not be created: " + e, e);
    }
  }

  /** Nothing of the session's, and no network. */
  JailSpec apart(Workplace workplace, List<String> command, Path scratch, List<Mount> shown)
      throws IOException {
    List<Mount> mounts = ConfiguredMounts.of(settings, host);
    Path workspace = workspace(workplace);
    mounts.removeIf(mount -> mount.writable() || mount.source().startsWith(workspace));
    mounts.addAll(shown);
    var storage =
        new JailSpec.Storage(
            created(scratch.resolve("work")),
            created(scratch.resolve("home")),
            created(scratch.resolve("tmp")),
            mounts,
            List.of(workspace));
    return new JailSpec(
        workplace.owner(), command, Map.of(), storage, new Network.None(), Set.of(), UNTIL_CLOSED);
  }

  Path workspace(Workplace workplace) {
    Path workspace = workplace.workspace();
    boolean scratch = workspace.startsWith(host.reeveHome());
    try {
      Path real = (scratch ? created(workspace) : workspace).toRealPath();
      // An agent at work in a directory above could otherwise turn a project into any other place.
      if (!scratch && !real.equals(workspace)) {
        throw Failure.conflict(
            "workspace_moved",
            "The workspace %s leads through a link to %s. Use that directory as the project."
                .formatted(workspace, real));
      }
      return real;
    } catch (IOException e) {
      throw Jails.unavailable("The workspace " + workspace + " is missing or cannot be opened.", e);
    }
  }

  private Map<String, String> environment(Furnishings jail) {
    return jail.runsCommand()
        ? jail.environment(settings.env())
        : Map.of("PATH", host.tools().resolve("bin") + ":/usr/bin:/bin", "LANG", "C");
  }

  private JailSpec.Storage storage(Workplace workplace, Furnishings jail) throws IOException {
    List<Mount> mounts = ConfiguredMounts.of(settings, host);
    // A cover hides only what a mount above it would show.
    mounts.removeIf(mount -> mount.writable() && jail.hidden.contains(mount.source()));
    for (Mount mount : jail.mounts) {
      if (mount.source().equals(workplace.cache())) {
        created(workplace.cache());
      }
      mounts.add(mount);
    }
    mounts.add(Mount.writable(created(workplace.artifacts())));
    if (Files.isDirectory(host.brain())
        && mounts.stream().noneMatch(mount -> mount.target().equals(Brain.IN_JAIL))) {
      mounts.add(new Mount(host.brain(), Brain.IN_JAIL, false));
    }
    return new JailSpec.Storage(
        workspace(workplace),
        created(workplace.home()),
        created(workplace.temp()),
        mounts,
        // The address of the brain's remote may hold a token.
        Stream.concat(Stream.of(host.brain().resolve(".git")), jail.hidden.stream()).toList());
  }

  private static Path created(Path directory) throws IOException {
    return Files.isDirectory(directory) ? directory : Files.createDirectories(directory);
  }
}
