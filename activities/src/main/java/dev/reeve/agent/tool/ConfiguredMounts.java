package dev.reeve.agent.tool;

import dev.reeve.base.config.Config;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.project.WorkspaceGuard;
import dev.reeve.sandbox.Mount;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** The paths that reeve.yaml adds to every jail. */
final class ConfiguredMounts {
  private ConfiguredMounts() {}

  /**
   * Checked each time, since a link can change.
   *
   * @throws Failure naming the entry that no jail may have
   */
  static List<Mount> of(Config.Jail settings, Jails.Host host) {
    return of(settings, host, key -> "sandbox." + key + " in reeve.yaml");
  }

  /** {@code setting} names the place of a key, for errors. */
  static List<Mount> of(Config.Jail settings, Jails.Host host, UnaryOperator<String> setting) {
    List<Mount> mounts = new ArrayList<>();
    for (Path path : settings.readOnly()) {
      var _ = readable(setting.apply("read-only") + " lists " + path, path, host);
      mounts.add(Mount.readOnly(path));
    }
    for (Path path : settings.writable()) {
      String entry = setting.apply("writable") + " lists " + path;
      guard(host)
          .objection(readable(entry, path, host))
          .ifPresent(objection -> {
            throw refusal(
                entry + ", which " + objection + ". Remove it, or list a narrower directory.");
          });
      mounts.add(Mount.writable(path));
    }
    return mounts;
  }

  private static WorkspaceGuard guard(Jails.Host host) {
    String installation = host.environment().get("REEVE_INSTALL");
    return WorkspaceGuard.of(
        host.reeveHome(),
        host.tools(),
        installation == null ? null : Path.of(installation),
        host.environment());
  }

  private static Path readable(String entry, Path path, Jails.Host host) {
    Path real;
    try {
      real = path.toRealPath();
    } catch (IOException _) {
      throw refusal(entry + ", which does not exist.");
    }
    if (real.getNameCount() == 0 || real.startsWith(real(host.reeveHome()))) {
      throw refusal(entry + ", which no agent may read. Remove it.");
    }
    return real;
  }

  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException _) {
      return path;
    }
  }

  private static Failure refusal(String message) {
    return Failure.invalid("bad_mount", message);
  }
}
