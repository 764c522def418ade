package dev.reeve.agent.runner;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import com.google.common.io.MoreFiles;
import dev.reeve.agent.harness.Turn;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.blob.WholeDirectory;
import dev.reeve.record.journal.Event;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.revision.TurnBrains;
import dev.reeve.sandbox.Mount;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The brain's runners as they were when a turn began, since an edited program would not replay.
 * Turns that began with the same files share one copy. It is never taken from a turn's clone of the
 * brain, which its agent can write.
 */
final class RunnerFolders {
  private static final String FOLDER = "runners";

  private final TurnBrains brains;
  private final Path copies;

  RunnerFolders(TurnBrains brains) {
    this.brains = brains;
    copies = brains.exports();
  }

  /** Empty if the brain has no such folder. */
  List<Mount> mountsFor(Turn turn) throws IOException {
    Event.TurnStarted start = turn.journal().history().start().orElseThrow();
    Path ofSession = Files.createDirectories(Scratch.parentIn(turn.workplace()));
    Path kept = ofSession.resolve("turn-" + turn.journal().turn());
    if (!Files.isDirectory(kept)) {
      Path folder = brains.ofTurn(start).directory().resolve(FOLDER);
      if (!Files.isDirectory(folder)) {
        return List.of();
      }
      Path copy = copyOf(folder.toRealPath());
      for (Path earlier : MoreFiles.listFiles(ofSession)) {
        if (Files.isSymbolicLink(earlier)) {
          Files.deleteIfExists(earlier);
        }
      }
      Files.createSymbolicLink(kept, copy.toRealPath());
    }
    return List.of(new Mount(kept.toRealPath(), Brain.IN_JAIL.resolve(FOLDER), false));
  }

  private Path copyOf(Path folder) throws IOException {
    SortedMap<Path, String> files = list(folder);
    Path copy = copies.resolve(FOLDER + "." + Digests.of(files.toString()));
    return WholeDirectory.ensure(copy, draft -> copy(folder, files.keySet(), draft));
  }

  private static void copy(Path folder, Set<Path> files, Path to) throws IOException {
    for (Path file : files) {
      Path target = to.resolve(folder.relativize(file));
      MoreFiles.createParentDirectories(target);
      try {
        Files.copy(file, target, NOFOLLOW_LINKS, COPY_ATTRIBUTES);
      } catch (NoSuchFileException _) {
        // As an editor's temporary file does, it has gone since it was listed.
      }
    }
  }

  /** Each file and link, with what tells its versions apart. */
  private static SortedMap<Path, String> list(Path folder) throws IOException {
    SortedMap<Path, String> files = new TreeMap<>();
    Files.walkFileTree(
        folder,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes found) {
            try {
              if (!found.isOther()) {
                Object changed = Files.getAttribute(file, "unix:ctime", NOFOLLOW_LINKS);
                files.put(file, found.size() + " " + changed);
              }
            } catch (IOException _) {
              // It has gone meanwhile.
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) {
            return FileVisitResult.CONTINUE;
          }
        });
    return files;
  }
}
