package dev.reeve.resource.snapshot;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Holds one file, link or directory without opening it. Each step from a handle takes a single name
 * and follows no link, so nothing that is swapped in meanwhile can lead elsewhere.
 */
public final class Handle implements AutoCloseable {
  /** The times are in nanoseconds. */
  record Status(Entry.Kind kind, int mode, long inode, long size, long modified, long changed) {}

  /** A name in a directory. */
  public record Child(String name, Entry.Kind kind) {}

  private static final int CURRENT_DIRECTORY = -100;
  private static final int O_WRONLY_CREAT_EXCL = 0301;
  private static final int O_CLOEXEC = 02000000;
  private static final int O_PATH = 010000000;
  private static final int O_NOFOLLOW =
      Set.of("aarch64", "ppc64le").contains(System.getProperty("os.arch")) ? 0100000 : 0400000;
  private static final int AT_NOFOLLOW_EMPTY_PATH = 0x1100;
  private static final int AT_REMOVEDIR = 0x200;
  private static final int STATX_BASIC_STATS = 0x7ff;

  private final int descriptor;

  private Handle(int directory, String name, int flags) throws IOException {
    descriptor = (int) Libc.OPENAT.call(directory, name, flags | O_CLOEXEC, 0600);
  }

  /** The path must be absolute, with no link in it. */
  public static Handle at(Path real) throws IOException {
    try (var root = new Handle(CURRENT_DIRECTORY, "/", O_PATH)) {
      return root.descend(RawPaths.of(real.toString().substring(1)));
    }
  }

  /** Opens one of Reeve's own paths for reading. */
  static Handle open(Path own) throws IOException {
    return new Handle(CURRENT_DIRECTORY, RawPaths.of(own.toString()), 0);
  }

  public Handle child(String name) throws IOException {
    return new Handle(descriptor, name, O_PATH | O_NOFOLLOW);
  }

  public Handle descend(String path) throws IOException {
    Handle reached = child(".");
    for (String name : path.isEmpty() ? new String[0] : path.split("/", -1)) {
      try (Handle parent = reached) {
        reached = parent.child(name);
      }
    }
    return reached;
  }

  public List<Child> list() throws IOException {
    List<Child> children = new ArrayList<>();
    try (var opened = new Handle(descriptor, ".", 0);
        Arena arena = Arena.ofConfined()) {
      MemorySegment buffer = arena.allocate(16 * 1024, 8);
      long length;
      while ((length = Libc.GETDENTS64.call(opened.descriptor, buffer, buffer.byteSize())) > 0) {
        // struct linux_dirent64, whose type is 0 on file systems that do not keep it.
        for (long at = 0; at < length; at += buffer.get(JAVA_SHORT, at + 16)) {
          String name = buffer.getString(at + 19, ISO_8859_1);
          int type = buffer.get(JAVA_BYTE, at + 18);
          if (!name.equals(".") && !name.equals("..")) {
            children.add(new Child(name, type == 0 ? status(name).kind() : kind(type)));
          }
        }
      }
    }
    return children;
  }

  /** Refuses anything but a regular file, so it never waits on a pipe. */
  public InputStream read() throws IOException {
    if (status().kind() != Entry.Kind.FILE) {
      throw new NoSuchFileException("It is no longer a regular file.");
    }
    return Files.newInputStream(itself());
  }

  Status status() throws IOException {
    return status("");
  }

  Status status(String name) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment statx = arena.allocate(256, 8);
      Libc.STATX.call(descriptor, name, AT_NOFOLLOW_EMPTY_PATH, STATX_BASIC_STATS, statx);
      int mode = Short.toUnsignedInt(statx.get(JAVA_SHORT, 28));
      return new Status(
          kind(mode >> 12),
          mode & 07777,
          statx.get(JAVA_LONG, 32),
          statx.get(JAVA_LONG, 40),
          time(statx, 112),
          time(statx, 96));
    }
  }

  String linkTarget() throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment target = arena.allocate(4097);
      Libc.READLINKAT.call(descriptor, "", target, 4096);
      return target.getString(0, ISO_8859_1);
    }
  }

  Handle createFile(String name) throws IOException {
    return new Handle(descriptor, name, O_WRONLY_CREAT_EXCL);
  }

  void createDirectory(String name) throws IOException {
    Libc.MKDIRAT.call(descriptor, name, 0700);
  }

  void createLink(String name, String target) throws IOException {
    Libc.SYMLINKAT.call(target, descriptor, name);
  }

  void rename(String from, String to) throws IOException {
    Libc.RENAMEAT.call(descriptor, from, descriptor, to);
  }

  void remove(String name) throws IOException {
    try {
      boolean directory = status(name).kind() == Entry.Kind.DIRECTORY;
      Libc.UNLINKAT.call(descriptor, name, directory ? AT_REMOVEDIR : 0);
    } catch (NoSuchFileException _) {
      // That is what was wanted.
    }
  }

  void setMode(int mode) throws IOException {
    if (status().kind() != Entry.Kind.LINK) {
      Files.setAttribute(itself(), "unix:mode", mode);
    }
  }

  /** Whether it got the lock, which lasts until it is closed or the process dies. */
  boolean tryLock(boolean exclusive) throws IOException {
    try {
      Libc.FLOCK.call(descriptor, (exclusive ? 2 : 1) | 4);
      return true;
    } catch (Libc.SystemError e) {
      if (e.errno != Libc.SystemError.WOULD_BLOCK) {
        throw e;
      }
      return false;
    }
  }

  static void syncFileSystemOf(Path own) throws IOException {
    try (Handle handle = open(own)) {
      Libc.SYNCFS.call(handle.descriptor);
    }
  }

  /** Leads to what is held, wherever that has been moved. */
  Path itself() {
    return Path.of("/proc/self/fd/" + descriptor);
  }

  @Override
  public void close() throws IOException {
    Libc.CLOSE.call(descriptor);
  }

  private static long time(MemorySegment statx, int offset) {
    return statx.get(JAVA_LONG, offset) * 1_000_000_000 + statx.get(JAVA_INT, offset + 8);
  }

  private static Entry.Kind kind(int type) {
    return switch (type) {
      case 4 -> Entry.Kind.DIRECTORY;
      case 8 -> Entry.Kind.FILE;
      case 10 -> Entry.Kind.LINK;
      default -> Entry.Kind.OTHER;
    };
  }
}
