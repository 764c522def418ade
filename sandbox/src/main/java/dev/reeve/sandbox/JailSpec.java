package dev.reeve.sandbox;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One process and all that it may touch, whatever the backend.
 *
 * @param owner the name under which {@link Sandbox#reap} finds it
 * @param environment added to the backend's own few variables, which it may replace, but for the
 *     proxy's
 * @param hostPorts ports of its loopback that lead through the proxy to those of the host
 * @param timeout after which the whole tree is killed
 */
public record JailSpec(
    String owner,
    List<String> command,
    Map<String, String> environment,
    Storage storage,
    Network network,
    Set<Integer> hostPorts,
    Duration timeout) {
  JailSpec running(List<String> other) {
    return new JailSpec(owner, other, environment, storage, network, hostPorts, timeout);
  }

  /**
   * The files of a jail. All paths exist, except that hidden ones need not.
   *
   * @param workspace the working directory; writable, less its git hooks and git configuration
   * @param home writable, and the value of {@code HOME}
   * @param temp writable, and also seen at {@code /tmp}
   * @param hidden host paths that appear empty wherever a mount would show them. Those in the
   *     workspace cannot be moved either
   */
  public record Storage(
      Path workspace, Path home, Path temp, List<Mount> mounts, List<Path> hidden) {}
}
