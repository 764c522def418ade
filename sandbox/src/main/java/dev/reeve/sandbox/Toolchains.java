package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The least of the host that makes the programs on a PATH work. */
final class Toolchains {
  private static final List<String> SYSTEM =
      List.of("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store");

  /** One of these marks a directory as an installation, holding nothing else. */
  private static final List<String> INSTALLATION_MARKS =
      List.of("conda-meta", "pyvenv.cfg", "lib/jvm.cfg", "include/node", "pkg/tool", "lib/rustlib");

  /** What is taken from beside any other {@code bin}, where a login may lie as well. */
  private static final List<String> PROGRAM_PARTS =
      List.of(
          "lib", "lib64", "libexec", "include", "share", "boot", "conf/logging", "Cellar", "opt");

  private static final List<String> CREDENTIALS =
      List.of(".condarc", "condarc", "conda-meta/state", "etc/npmrc", ".npmrc", "pip.conf", ".env");

  /** Directories of the home that many programs share, or that hold keys. */
  private static final List<String> SHARED =
      List.of(
          ".local",
          ".local/share",
          ".local/state",
          ".config",
          ".cache",
          ".cargo",
          ".m2",
          ".gradle",
          ".ssh",
          ".gnupg",
          ".aws",
          ".kube",
          ".docker");

  private static final List<String> PLAIN_VARIABLES =
      List.of("TZ", "PYENV_VERSION", "RBENV_VERSION", "NODENV_VERSION", "RUSTUP_TOOLCHAIN");

  private final Map<String, String> environment;
  private final Path home;
  private final List<Path> forbidden;
  private final Set<Path> paths = new TreeSet<>();
  private final Map<Path, Path> links = new TreeMap<>();
  private final Set<Path> credentials = new TreeSet<>();
  private final Map<String, String> variables = new TreeMap<>();
  private final Set<Path> visited = new HashSet<>();

  Toolchains(Sandbox.Host host, Path userHome, List<Path> searchPath) {
    this.environment = host.environment();
    this.home = Route.real(userHome);
    this.forbidden = List.of(Route.real(host.reeveHome()), Route.real(host.runDirectory()));
    SYSTEM.forEach(directory -> addUnchecked(Path.of(directory)));
    addUnchecked(host.tools());
    hideCredentials(Path.of("/usr/local"));
    searchPath.forEach(this::addPrograms);
    for (String name : List.of("JAVA_HOME", "GOROOT", "MAVEN_HOME", "GRADLE_HOME")) {
      String value = environment.getOrDefault(name, "");
      if (value.startsWith("/") && addPrograms(Path.of(value, "bin"))) {
        variables.put(name, value);
      }
    }
    PLAIN_VARIABLES.stream()
        .filter(environment::containsKey)
        .forEach(name -> variables.put(name, environment.getOrDefault(name, "")));
  }

  /** Real paths, parents first. */
  Set<Path> paths() {
    return paths;
  }

  Map<Path, Path> links() {
    return links;
  }

  /** Files within {@link #paths} that may hold a login. */
  Set<Path> credentials() {
    return credentials;
  }

  Map<String, String> variables() {
    return variables;
  }

  private boolean addPrograms(Path entry) {
    Path directory = Route.real(entry);
    // An entry that links to something of another kind may have been redirected by an agent.
    boolean redirected =
        Files.isSymbolicLink(entry) && !directory.endsWith("bin") && !directory.endsWith("sbin");
    if (redirected || !Files.isDirectory(directory) || !add(entry)) {
      return false;
    }
    Path prefix = directory.getParent();
    if (prefix != null && visited.add(directory)) {
      addSurroundings(directory, prefix);
      followLinks(directory);
    }
    return true;
  }

  private void addSurroundings(Path directory, Path prefix) {
    if (directory.endsWith("shims")) {
      addVersionManager(prefix);
    } else if (INSTALLATION_MARKS.stream().anyMatch(mark -> Files.exists(prefix.resolve(mark)))) {
      addWhole(prefix);
    } else if (prefix.equals(home.resolve(".local"))) {
      addAs("PYTHONUSERBASE", prefix, prefix.resolve("lib"));
    } else if (isMountable(prefix) && (directory.endsWith("bin") || directory.endsWith("sbin"))) {
      PROGRAM_PARTS.forEach(part -> addBeside(prefix.resolve(part)));
    }
    if (Files.exists(directory.resolve("rustup"))) {
      Path rustup = Path.of(environment.getOrDefault("RUSTUP_HOME", home + "/.rustup"));
      addAs("RUSTUP_HOME", rustup, rustup);
    }
    if (Files.exists(directory.resolve("uv"))) {
      add(home.resolve(".local/share/uv/python"));
    }
  }

  /** pyenv and its kin name their root in each shim. asdf and mise look for theirs under HOME. */
  private void addVersionManager(Path root) {
    addWhole(root);
    if (!Files.isDirectory(root.resolve("installs"))) {
      return;
    }
    add(home.resolve(".tool-versions"));
    // Both search upwards from the working directory, so the root serves any workspace.
    links.put(Path.of("/.tool-versions"), home.resolve(".tool-versions"));
    addAs(root.endsWith("mise") ? "MISE_DATA_DIR" : "ASDF_DATA_DIR", root, root);
    Path settings = home.resolve(".config/mise/config.toml");
    if (root.endsWith("mise") && listsOnlyTools(settings)) {
      addAs("MISE_GLOBAL_CONFIG_FILE", settings, settings);
    }
  }

  private static boolean listsOnlyTools(Path settings) {
    try {
      return Files.readString(settings, ISO_8859_1)
          .matches("\\s*\\[tools]((?!\\n\\s*\\[)[\\s\\S])*+");
    } catch (IOException _) {
      return false;
    }
  }

  private void followLinks(Path directory) {
    try (DirectoryStream<Path> programs =
        Files.newDirectoryStream(directory, Files::isSymbolicLink)) {
      for (Path link : programs) {
        Path program = Route.real(link);
        Path parent = program.getParent();
        if (parent == null
            || isSystem(program)
            || !Files.isRegularFile(program)
            || !Files.isExecutable(program)) {
          continue;
        }
        if (add(link) && parent.endsWith("bin")) {
          addPrograms(parent);
        }
      }
    } catch (IOException _) {
      // Its programs cannot be listed outside the jail either.
    }
  }

  private void addWhole(Path prefix) {
    if (add(prefix)) {
      hideCredentials(prefix);
    }
  }

  private void addBeside(Path part) {
    if (Route.isDirect(part)) {
      add(part);
    }
  }

  private void addAs(String variable, Path value, Path needed) {
    if (add(needed)) {
      variables.put(variable, value.toString());
    }
  }

  private void hideCredentials(Path prefix) {
    CREDENTIALS.stream()
        .map(prefix::resolve)
        .filter(Files::isRegularFile)
        .forEach(credentials::add);
  }

  private boolean add(Path path) {
    return isMountable(Route.real(path)) && addUnchecked(path);
  }

  private boolean addUnchecked(Path path) {
    try {
      Route route = Route.to(path);
      links.putAll(route.links());
      Path parent = route.real().getParent();
      boolean covered =
          Files.isRegularFile(route.real())
              && parent != null
              && paths.stream()
                  .anyMatch(shown -> parent.startsWith(shown) && !home.startsWith(shown));
      if (!covered) {
        paths.add(route.real());
      }
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  private boolean isMountable(Path real) {
    return (real.getNameCount() > 1 || isSystem(real))
        && !home.startsWith(real)
        && SHARED.stream().noneMatch(name -> real.equals(home.resolve(name)))
        && forbidden.stream().noneMatch(real::startsWith)
        && Stream.of("/proc", "/sys", "/dev", "/etc").noneMatch(real::startsWith);
  }

  private boolean isSystem(Path real) {
    return SYSTEM.stream().anyMatch(real::startsWith);
  }
}
