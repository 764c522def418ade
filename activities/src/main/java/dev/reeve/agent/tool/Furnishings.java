package dev.reeve.agent.tool;

import dev.reeve.sandbox.Mount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one jail gets besides its session's directories. */
public final class Furnishings {
  private static final String JAVA_OPTIONS = "JAVA_TOOL_OPTIONS";

  final Map<String, String> variables = new LinkedHashMap<>();
  final Map<String, String> javaProperties = new LinkedHashMap<>();
  final List<Mount> mounts = new ArrayList<>();
  final List<Path> hidden = new ArrayList<>();
  final Set<Integer> hostPorts = new TreeSet<>();
  String prologue = "";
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

  /**
   * Bash runs this before the shell tool's command. Policy never sees it, so it must be fixed text.
   */
  public void beforeCommand(String statement) {
    prologue += statement + "; ";
  }

  /** A system property of every JVM in the jail. */
  public void javaProperty(String name, String value) {
    javaProperties.put(name, value);
  }

  /** The source must exist, and so must a target under {@code /etc}. */
  public void mount(Mount mount) {
    mounts.add(mount);
  }

  /** The path appears empty, and cannot be written, moved or removed. It need not exist. */
  public void hide(Path path) {
    hidden.add(path);
  }

  /**
   * This port of the jail's loopback leads through the proxy, and so through policy, to the host's.
   */
  public void forwardToHost(int port) {
    hostPorts.add(port);
  }

  /** The operator's variables win. Their JVM options come last, and so win one by one. */
  Map<String, String> environment(Map<String, String> configured) {
    Map<String, String> environment = new LinkedHashMap<>(variables);
    environment.putAll(configured);
    String javaOptions =
        Stream.concat(
                javaProperties.entrySet().stream()
                    .map(property -> quoted("-D" + property.getKey() + "=" + property.getValue())),
                Stream.of(variables, configured)
                    .flatMap(given -> Stream.ofNullable(given.get(JAVA_OPTIONS))))
            .collect(Collectors.joining(" "));
    if (!javaOptions.isEmpty()) {
      environment.put(JAVA_OPTIONS, javaOptions);
    }
    return environment;
  }

  /** Whether a path with no link in it is hidden, or lies in a hidden directory. */
  boolean masks(Path path) {
    return hidden.stream().anyMatch(cover -> covers(cover, path));
  }

  private static boolean covers(Path cover, Path path) {
    try {
      Path real = cover.toRealPath();
      return Files.isSymbolicLink(cover) ? path.equals(real) : path.startsWith(real);
    } catch (IOException _) {
      return false;
    }
  }

  /** The JVM knows no escapes, but joins quoted parts as a shell does. */
  private static String quoted(String option) {
    return option.matches("[^\\s'\"]*") ? option : "'" + option.replace("'", "'\"'\"'") + "'";
  }
}
