package dev.reeve.resource.snapshot;

import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * A directory that agents may be writing at this very moment. Paths are relative to it. No link is
 * followed and no pipe is waited on, whatever is swapped in meanwhile.
 */
public final class SharedTree {
  /** The names of files that are still being written start with this. */
  public static final String DRAFT = ".reeve-draft-";

  private static final int DEEPEST = 24;
  private static final int CURRENT_DIRECTORY = -100;
  private static final int RENAME_NOREPLACE = 1;
  private static final int RENAME_EXCHANGE = 2;

  /**
   * Something in the tree. It is a directory only if that was not entered.
   *
   * @param changed in nanoseconds since 1970, which no agent can set
   */
  public record Item(
      String path, Entry.Kind kind, boolean executable, long size, long inode, long changed) {}

  private interface Work<T> {
    T in(Handle directory, String name) throws IOException;
  }

  private final Path root;

  public SharedTree(Path root) {
    this.root = root;
  }

  /**
   * All below a directory, which need not exist. Those named {@code .git}, too deep or unreadable
   * are not entered.
   *
   * @throws Failure {@code too_many_files} past {@code most} names
   */
  public List<Item> list(String directory, int most) throws IOException {
    List<Item> items = new ArrayList<>();
    try (Handle top = Handle.at(root.toRealPath());
        Handle start = top.descend(directory.isEmpty() ? "" : checked(directory))) {
      if (walk(start, directory, most, items) < 0) {
        throw Failure.tooLarge(
            "too_many_files",
            "%s holds more than %,d files and directories."
                .formatted(root.resolve(directory), most));
      }
    } catch (NoSuchFileException _) {
      return List.of();
    }
    return Collections.unmodifiableList(items);
  }

  /** Empty if nothing is there. */
  public Optional<Item> find(String path) throws IOException {
    try {
      return Optional.of(at(path, false, (directory, name) -> item(path, directory.status(name))));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    }
  }

  /** The start of a regular file. */
  public byte[] read(String path, int mostBytes) throws IOException {
    return at(
        path,
        false,
        (directory, name) -> {
          try (Handle file = directory.child(name);
              InputStream content = file.read()) {
            return content.readNBytes(mostBytes);
          }
        });
  }

  public String linkTarget(String path) throws IOException {
    return at(
        path,
        false,
        (directory, name) -> {
          try (Handle link = directory.child(name)) {
            return RawPaths.text(link.linkTarget());
          }
        });
  }

  /** Creates or replaces a file in one step, with any missing directories. */
  public void write(String path, byte[] content) throws IOException {
    var _ =
        at(
            path,
            true,
            (directory, name) -> {
              String draft = DRAFT + UUID.randomUUID();
              try (Handle file = directory.createFile(draft)) {
                Files.write(
                    file.itself(), content, StandardOpenOption.SYNC, StandardOpenOption.WRITE);
                directory.rename(draft, name);
              } finally {
                directory.remove(draft);
              }
              return name;
            });
  }

  /** Moves one of Reeve's own files in. False if something is there already. */
  public boolean moveIn(Path own, String path) throws IOException {
    try {
      return at(path, true, (in, name) -> rename(raw(own), within(in, name), RENAME_NOREPLACE));
    } catch (IOException e) {
      if (find(path).isEmpty()) {
        throw e;
      }
      return false;
    }
  }

  /** In one step, so that the caller gets whatever was there at the last instant. */
  public void exchange(Path own, String path) throws IOException {
    var _ = at(path, false, (in, name) -> rename(raw(own), within(in, name), RENAME_EXCHANGE));
  }

  public void moveOut(String path, Path own) throws IOException {
    var _ = at(path, false, (in, name) -> rename(within(in, name), raw(own), RENAME_NOREPLACE));
  }

  /** Whether it was an empty directory, and is gone. */
  public boolean removeIfEmpty(String path) {
    try {
      return at(
          path,
          false,
          (in, name) -> Libc.UNLINKAT.call(CURRENT_DIRECTORY, within(in, name), 0x200) == 0);
    } catch (IOException _) {
      return false;
    }
  }

  /** Returns how much room is left, which is negative once it has run out. */
  private static int walk(Handle directory, String path, int room, List<Item> items)
      throws IOException {
    int left = room;
    for (Handle.Child child : directory.list()) {
      if (--left < 0) {
        break;
      }
      String below = RawPaths.join(path, RawPaths.text(child.name()));
      try (Handle held = directory.child(child.name())) {
        Item item = item(below, held.status());
        if (item.kind() == Entry.Kind.DIRECTORY && isEntered(below, held)) {
          left = walk(held, below, left, items);
        } else {
          items.add(item);
        }
      } catch (NoSuchFileException _) {
        // It was removed meanwhile.
      }
    }
    return left;
  }

  private static boolean isEntered(String path, Handle directory) {
    return !RawPaths.name(path).equalsIgnoreCase(".git")
        && path.chars().filter(c -> c == '/').count() < DEEPEST
        && Files.isReadable(directory.itself())
        && Files.isExecutable(directory.itself());
  }

  private static Item item(String path, Handle.Status status) {
    return new Item(
        path,
        status.kind(),
        (status.mode() & 0100) != 0,
        status.size(),
        status.inode(),
        status.changed());
  }

  private <T> T at(String path, boolean create, Work<T> work) throws IOException {
    List<String> names = List.of(checked(path).split("/", -1));
    Handle reached = Handle.at(root.toRealPath());
    for (String name : names.subList(0, names.size() - 1)) {
      try (Handle parent = reached) {
        reached = enter(parent, name, create);
      }
    }
    try (Handle directory = reached) {
      return work.in(directory, names.getLast());
    }
  }

  private static Handle enter(Handle parent, String name, boolean create) throws IOException {
    Handle child;
    try {
      child = parent.child(name);
    } catch (NoSuchFileException e) {
      if (!create) {
        throw e;
      }
      // A rival may be creating it too, and then it is found all the same.
      var _ = parent.itself().resolve(RawPaths.text(name)).toFile().mkdir();
      child = parent.child(name);
    }
    if (child.status().kind() != Entry.Kind.DIRECTORY) {
      child.close();
      throw new NoSuchFileException(RawPaths.text(name), null, "it is not a directory");
    }
    return child;
  }

  private static String checked(String path) throws IOException {
    for (String name : path.split("/", -1)) {
      if (name.matches("(?i)\\.{0,2}|\\.git") || name.contains("\0")) {
        throw new IOException(path + " is not a path within the directory");
      }
    }
    return RawPaths.of(path);
  }

  private static boolean rename(String from, String to, int flags) throws IOException {
    return Libc.RENAMEAT2.call(CURRENT_DIRECTORY, from, CURRENT_DIRECTORY, to, flags) == 0;
  }

  private static String within(Handle directory, String name) {
    return directory.itself() + "/" + name;
  }

  private static String raw(Path own) {
    return RawPaths.of(own.toString());
  }
}
