package dev.reeve.agent.tool;

import dev.reeve.sandbox.Mount;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What one jail gets besides its session's directories. */
public final class Furnishings {
  final Map<String, String> variables = new LinkedHashMap<>();
  final Map<String, String> javaProperties = new LinkedHashMap<>();
  final List<Mount> mounts = new ArrayList<>();
  final List<Path> hidden = new ArrayList<>();
  final Set<Integer> hostPorts = new TreeSet<>();
  private final boolean runsCommand;

  Furnishings(boolean runsCommand) {
    this.runsCommand = runsCommand;
  }

  /** False for the jails of the file tools, which take only mounts and hidden paths. */
  public boolean runsCommand() {
    return runsCommand;
  }

  public void variable(String name, String value) {
    variables.put(name, value);
  }

  /** A system property of every JVM in the jail. */
  public void javaProperty(String name, String value) {
    javaProperties.put(name, value);
  }

  public void mount(Mount mount) {
    mounts.add(mount);
  }

  /** The path appears empty, and cannot be written. */
  public void hide(Path path) {
    hidden.add(path);
  }

  /**
   * This port of the jail's loopback leads through the proxy, and so through policy, to the host's.
   */
  public void forwardToHost(int port) {
    hostPorts.add(port);
  }
}
