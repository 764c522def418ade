package dev.reeve.stack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Mends the files that name their home by its real path, for a home that has a new one. */
record Relocation(Path from, Path to) {
  /** A worktree borrows its objects from the repository beside it, which is its origin too. */
  private static final List<String> OF_A_WORKTREE =
      List.of("workspace/.git/objects/info/alternates", "workspace/.git/config");

  private static final long LARGEST = 1 << 20;

  /** No agent may be at work in it. */
  void apply(Home home) throws IOException {
    if (from.equals(to)) {
      return;
    }
    for (String name : Directories.names(home.sessions())) {
      Path session = home.sessions().resolve(name).toRealPath();
      for (String file : OF_A_WORKTREE) {
        rewrite(session.resolve(file));
      }
      Path runner = session.resolve("runner");
      for (String link : Directories.names(runner)) {
        retarget(runner.resolve(link));
      }
    }
  }

  /** An agent may have put a link anywhere on the way to the file. */
  private void rewrite(Path file) throws IOException {
    if (Files.isRegularFile(file, NOFOLLOW_LINKS)
        && file.toRealPath().equals(file)
        && Files.isWritable(file)
        && Files.size(file) <= LARGEST) {
      String text = Files.readString(file, ISO_8859_1);
      Files.writeString(file, text.replace(asBytes(from), asBytes(to)), ISO_8859_1);
    }
  }

  private void retarget(Path link) throws IOException {
    if (Files.isSymbolicLink(link) && Files.readSymbolicLink(link).startsWith(from)) {
      Path target = to.resolve(from.relativize(Files.readSymbolicLink(link)));
      Files.delete(link);
      Files.createSymbolicLink(link, target);
    }
  }

  private static String asBytes(Path directory) {
    return new String((directory + "/").getBytes(UTF_8), ISO_8859_1);
  }
}
