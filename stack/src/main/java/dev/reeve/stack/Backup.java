package dev.reeve.stack;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A home and its database in one file, taken while Reeve runs or not. The database comes first, so
 * every file that it names is in the backup too. Agents may be writing meanwhile, which is why tar
 * walks the directories: it cannot be led out of them by a link.
 *
 * @param warnings name the files that could not be read
 */
public record Backup(Path file, long bytes, Instant takenAt, List<String> warnings) {
  /** The servers' own files, and what is made again when it is missing. */
  private static final Set<String> LEFT_OUT =
      Set.of("data", "run", "logs", "caches", "git-scratch", "lost+found");

  /** These are only added to, so they go in after what refers to them. */
  private static final List<String> STORES = List.of("brain/.git/objects", "snapshots/objects");

  /** An agent can make a path that is too long for tar to unpack. */
  private static final String TOO_LONG = "?".repeat(4_000) + "*";

  /** tar's exit code when a file changed while it was read. */
  private static final int CHANGED = 1;

  /** The file appears whole or not at all, and only its owner can read it. */
  public static Backup take(Home home, Tools tools, @Nullable String postgresUrl, Path file)
      throws InterruptedException {
    Path target = file.toAbsolutePath();
    try {
      home.requireMade();
      if (postgresUrl == null && !HomeDatabase.isEmbeddedIn(home)) {
        throw new StackFailure(home.root() + " has no database yet: Reeve has never run on it.");
      }
      Path draft = Files.createTempDirectory(directoryFor(target, home), ".reeve-backup-");
      try {
        return write(home, tools, postgresUrl, draft, target);
      } finally {
        Directories.delete(draft);
      }
    } catch (IOException e) {
      throw new StackFailure("The backup " + target + " could not be written", e);
    }
  }

  private static Path directoryFor(Path target, Home home) throws IOException {
    if (Files.exists(target, NOFOLLOW_LINKS)) {
      throw new StackFailure(target + " exists, and a backup overwrites nothing. Name a new file.");
    }
    Path directory = requireNonNull(target.getParent());
    if (!Files.isDirectory(directory)) {
      throw new StackFailure("There is no directory " + directory + ".");
    }
    if (directory.toRealPath().startsWith(home.root().toRealPath())) {
      throw new StackFailure(target + " is in the home that it is to save. Name a file elsewhere.");
    }
    return directory;
  }

  private static Backup write(
      Home home, Tools tools, @Nullable String postgresUrl, Path draft, Path target)
      throws IOException, InterruptedException {
    Path staged = draft.resolve("staged");
    Files.createDirectories(staged.resolve(Manifest.DIRECTORY));
    var manifest = new Manifest(Instant.now(), home.root().toRealPath());
    Files.writeString(staged.resolve(Manifest.FILE), manifest.text());
    List<String> keys = secretKeys(home);
    try (var database = HomeDatabase.open(home, tools, postgresUrl)) {
      database.dump(staged.resolve(Manifest.DUMP));
    }
    Path archive = draft.resolve("archive");
    Pipeline packed =
        Pipeline.run(
            tar(home, staged),
            Pipeline.command(tools.program("zstd"), "-q", "-T0", "--check", "-o", archive));
    if (packed.exitCodes().getFirst() > CHANGED || packed.exitCodes().getLast() != 0) {
      throw packed.failure("The backup " + target + " could not be written");
    }
    if (!secretKeys(home).equals(keys)) {
      throw new StackFailure("The key of the secrets changed during the backup. Take it again.");
    }
    Files.setPosixFilePermissions(archive, PosixFilePermissions.fromString("rw-------"));
    try (var written = FileChannel.open(archive)) {
      written.force(true);
    }
    PrivateFiles.syncDirectoryOf(Files.move(archive, target));
    return new Backup(target, Files.size(target), manifest.takenAt(), packed.complaints());
  }

  /** The home's own entries may be the user's links, and are followed. Nothing below them is. */
  private static ProcessBuilder tar(Home home, Path staged) throws IOException {
    List<String> files = new ArrayList<>(List.of(Manifest.FILE, Manifest.DUMP));
    List<String> directories = new ArrayList<>();
    for (String name : Directories.names(home.root())) {
      Path entry = home.root().resolve(name);
      if (Files.isDirectory(entry) && !LEFT_OUT.contains(name)) {
        directories.add("./" + name + "/.");
      } else if (Files.isRegularFile(entry)) {
        Files.copy(entry, staged.resolve(name), COPY_ATTRIBUTES);
        files.add("./" + name);
      }
    }
    ProcessBuilder tar =
        Pipeline.command(
            "tar",
            "--create",
            "--file=-",
            "--format=posix",
            "--sparse",
            "--ignore-failed-read",
            "--warning=no-file-changed",
            "--warning=no-file-removed",
            "--warning=no-file-ignored",
            "--anchored",
            "--exclude=" + TOO_LONG,
            "--exclude=./brain/./.git/*.lock",
            "--no-wildcards-match-slash",
            "--exclude=./sessions/./.*",
            "--exclude=./sessions/./*/cache");
    List<String> line = tar.command();
    STORES.forEach(store -> line.add("--exclude=./" + store.replaceFirst("/", "/./")));
    line.add("--directory=" + staged);
    line.addAll(files);
    line.add("--directory=" + home.root());
    line.addAll(directories);
    STORES.stream().filter(store -> Files.exists(home.root().resolve(store))).forEach(line::add);
    return tar;
  }

  /** A rotation deletes the key that an earlier dump needs. */
  private static List<String> secretKeys(Home home) throws IOException {
    return Directories.names(home.root().resolve("keys")).stream()
        .filter(name -> name.startsWith("secrets-"))
        .toList();
  }
}
