package dev.reeve.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The directory that holds one Reeve's configuration and all its data. */
public final class Home {
  private static final int FORMAT = 1;

  private final Path root;

  private Home(Path root) {
    this.root = root;
  }

  /** REEVE_HOME, or else ~/.reeve. */
  public static Home from(Map<String, String> env) {
    String user = env.getOrDefault("HOME", "");
    user = user.isEmpty() ? System.getProperty("user.home") : user;
    String named = env.getOrDefault("REEVE_HOME", "");
    if (named.isEmpty()) {
      return at(Path.of(user, ".reeve"));
    }
    // Quotes and service files leave a tilde unexpanded.
    return at(named.startsWith("~/") ? Path.of(user, named.substring(2)) : Path.of(named));
  }

  public static Home at(Path root) {
    return new Home(root.toAbsolutePath().normalize());
  }

  public Path root() {
    return root;
  }

  public Path config() {
    return root.resolve("reeve.yaml");
  }

  public Path brain() {
    return root.resolve("brain");
  }

  /** What matters only while Reeve runs. */
  public Path run() {
    return root.resolve("run");
  }

  public Path logs() {
    return root.resolve("logs");
  }

  public Path sessions() {
    return root.resolve("sessions");
  }

  /** The embedded servers' data, a directory for each. */
  public Path data() {
    return root.resolve("data");
  }

  /** Adds what is missing and overwrites nothing. Refuses a home from a newer release. */
  public void prepare() {
    try {
      Files.createDirectories(root);
      requireNoRestore();
      Disk.requireRoom(root);
      if (!Files.exists(formatFile())) {
        PrivateFiles.createIfAbsent(formatFile(), FORMAT + "\n");
      }
      checkFormat(root);
      Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
      for (Path directory : List.of(brain(), run(), logs(), sessions(), data())) {
        Files.createDirectories(directory);
      }
    } catch (IOException e) {
      throw new StackFailure("Cannot use " + root + " as Reeve's home", e);
    }
  }

  /** Throws unless it is a home that this release can read. It writes nothing. */
  public void requireMade() {
    requireNoRestore();
    if (!Files.exists(formatFile())) {
      throw new StackFailure("There is no home of Reeve's at " + root + ". Check REEVE_HOME.");
    }
    try {
      checkFormat(root);
    } catch (IOException e) {
      throw new StackFailure("Cannot use " + root + " as Reeve's home", e);
    }
  }

  /** REEVE_API_TOKEN, or else the home's own, which is generated on first use. */
  public String token(Map<String, String> env) {
    String given = env.getOrDefault("REEVE_API_TOKEN", "").strip();
    if (!given.isEmpty()) {
      return given;
    }
    Path file = root.resolve("token");
    if (!Files.exists(file)) {
      prepare();
    }
    try {
      return PrivateFiles.secret(file);
    } catch (IOException e) {
      throw new StackFailure("Cannot read the API token", e);
    }
  }

  /** Claims the prepared home for this process, or says who has it. */
  public HomeLock lock() {
    return tryLock().orElseThrow(this::inUse);
  }

  public Optional<HomeLock> tryLock() {
    return HomeLock.tryAcquire(run(), "reeve.lock");
  }

  /**
   * Tells clients that this process serves the home. Call it straight after {@link #lock}, since
   * they wait for health themselves. The record lapses when the process ends.
   */
  public void recordServer(int port, Map<String, String> env) {
    boolean background = env.containsKey(RunningServer.BACKGROUND_VARIABLE);
    try {
      new RunningServer(ProcessHandle.current().pid(), port, background).write(serverRecord());
    } catch (IOException e) {
      throw new StackFailure("Cannot write " + serverRecord(), e);
    }
  }

  /** The live process that serves this home. It may still be starting, or already stopping. */
  public Optional<RunningServer> runningServer() {
    try {
      return RunningServer.read(serverRecord());
    } catch (IOException e) {
      throw new StackFailure("Cannot read " + serverRecord(), e);
    }
  }

  /** Whether the running server started before reeve.yaml was last saved. */
  public boolean hasUnappliedConfig() {
    // The time of a missing file is 0.
    return config().toFile().lastModified() > serverRecord().toFile().lastModified()
        && runningServer().isPresent();
  }

  StackFailure inUse() {
    String owner =
        runningServer()
            .map(server -> " (pid " + server.pid() + ", " + server.url() + ")")
            .orElse("");
    return new StackFailure(
        "Reeve is already running on %s%s. Stop it with `reeve down`, or set another REEVE_HOME."
            .formatted(root, owner));
  }

  private Path serverRecord() {
    return run().resolve("server");
  }

  private Path formatFile() {
    return root.resolve("format");
  }

  private void requireNoRestore() {
    if (Files.exists(root.resolve(Restoration.WORK))) {
      throw new StackFailure(
          "A restore into " + root + " has not finished. If it was cut off, run it again.");
    }
  }

  /** The refusal names the origin, which is the home or a backup of it. */
  void checkFormat(Path origin) throws IOException {
    Path file = formatFile();
    String format = Files.readString(file).strip();
    if (!format.matches("[0-9]{1,9}")) {
      throw new StackFailure(file + " should hold the home's format number, such as " + FORMAT);
    }
    if (Integer.parseInt(format) > FORMAT) {
      throw new StackFailure(
          "%s is from a newer Reeve: its format is %s, and this release reads up to %d. Upgrade Reeve, or set another REEVE_HOME."
              .formatted(origin, format, FORMAT));
    }
  }
}
