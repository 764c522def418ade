package dev.reeve.stack;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A backup on its way into an empty home. It is put together in a directory of that home, which
 * Reeve refuses to start on for as long as the directory exists.
 */
public final class Restoration implements AutoCloseable {
  static final String WORK = ".restore";

  /** A reeve.yaml says which servers to restore into, and a new file system has lost+found. */
  private static final Set<String> NO_DATA = Set.of("reeve.yaml", "lost+found", WORK);

  private final Home home;
  private final Home staged;
  private final Manifest manifest;
  private final HomeLock lock;
  private boolean partlyMoved;

  private Restoration(Home home, Manifest manifest, HomeLock lock) {
    this.home = home;
    this.staged = Home.at(home.root().resolve(WORK).resolve("home"));
    this.manifest = manifest;
    this.lock = lock;
  }

  /** Unpacks the whole backup, so one that is damaged is found before a database is touched. */
  public static Restoration begin(Home home, Tools tools, Path file)
      throws IOException, InterruptedException {
    Path archive = file.toAbsolutePath();
    if (!Files.isRegularFile(archive) || !Files.isReadable(archive)) {
      throw new StackFailure(archive + " is no file that can be read.");
    }
    requireEmpty(home);
    // tar stops at the manifest, so zstd's exit code says nothing here.
    Pipeline first = untar(tools, archive, "--to-stdout", "--occurrence=1", Manifest.FILE);
    var restoration = new Restoration(home, Manifest.parse(first.output(), archive), claim(home));
    try {
      restoration.unpack(tools, archive);
      return restoration;
    } catch (IOException | InterruptedException | RuntimeException e) {
      restoration.close();
      throw e;
    }
  }

  public Manifest manifest() {
    return manifest;
  }

  /** The home as it will be, for the embedded PostgreSQL to run in meanwhile. */
  public Home staged() {
    return staged;
  }

  /** The reeve.yaml that the home will have: its own, or else the backup's. */
  public Path config() {
    return Files.exists(home.config()) ? home.config() : staged.config();
  }

  public Path dump() {
    return staged.root().resolve(Manifest.DUMP);
  }

  /** Makes it the home. No server may be running in it. */
  public void finish() throws IOException, InterruptedException {
    Directories.delete(staged.root().resolve(Manifest.DIRECTORY));
    new Relocation(manifest.home(), home.root().toRealPath()).apply(staged);
    if (Files.exists(home.config(), NOFOLLOW_LINKS) && Files.exists(staged.config())) {
      Files.move(staged.config(), staged.root().resolve("reeve.yaml.from-backup"), ATOMIC_MOVE);
    }
    requireEmpty(home);
    partlyMoved = true;
    for (String name : Directories.names(staged.root())) {
      Files.move(staged.root().resolve(name), home.root().resolve(name));
    }
    Disk.flush(home.root());
    partlyMoved = false;
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      if (!partlyMoved) {
        Directories.delete(home.root().resolve(WORK));
        PrivateFiles.syncDirectoryOf(home.root().resolve(WORK));
      }
    }
  }

  private static void requireEmpty(Home home) throws IOException {
    List<String> found = new ArrayList<>(Directories.names(home.root()));
    found.removeAll(NO_DATA);
    if (!found.isEmpty()) {
      throw new StackFailure(
          "%s is not empty: it has %s. A restore overwrites nothing. Stop Reeve and move that directory away, or set REEVE_HOME to a new one."
              .formatted(home.root(), found.getFirst()));
    }
  }

  private static HomeLock claim(Home home) throws IOException {
    Path work = Files.createDirectories(home.root().resolve(WORK));
    Files.setPosixFilePermissions(home.root(), PosixFilePermissions.fromString("rwx------"));
    return HomeLock.tryAcquire(work, "lock")
        .orElseThrow(
            () -> new StackFailure("Another restore into " + home.root() + " is running."));
  }

  private void unpack(Tools tools, Path archive) throws IOException, InterruptedException {
    Leftovers.end(staged.data());
    Directories.delete(staged.root());
    Pipeline unpacked =
        untar(
            tools,
            archive,
            "--no-same-owner",
            "--preserve-permissions",
            "--delay-directory-restore",
            "--directory=" + Files.createDirectory(staged.root()));
    Disk.requireRoom(home.root());
    unpacked.require(archive + " is cut off or damaged, or cannot be unpacked here");
    staged.checkFormat(archive);
  }

  private static Pipeline untar(Tools tools, Path archive, String... options)
      throws IOException, InterruptedException {
    ProcessBuilder tar = Pipeline.command("tar", "--extract", "--file=-");
    tar.command().addAll(List.of(options));
    return Pipeline.run(
        Pipeline.command(tools.program("zstd"), "--decompress", "--stdout", "-q")
            .redirectInput(archive.toFile()),
        tar);
  }
}
