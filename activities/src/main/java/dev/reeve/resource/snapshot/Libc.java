package dev.reeve.resource.snapshot;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Locale;

/**
 * The calls relative to an open directory that Java lacks. Every argument of theirs travels in an
 * integer register, so one signature serves them all.
 */
enum Libc {
  OPENAT,
  CLOSE,
  STATX,
  GETDENTS64,
  READLINKAT,
  MKDIRAT,
  SYMLINKAT,
  UNLINKAT,
  RENAMEAT,
  RENAMEAT2,
  FLOCK,
  SYNCFS,
  STRERROR;

  private static final int NOT_PERMITTED = 1;
  private static final int NO_ENTRY = 2;
  private static final int NO_ACCESS = 13;
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
              Linker.Option.captureCallState("errno"));

  @SuppressWarnings("ImmutableEnumChecker") // The address of a function.
  private final MemorySegment function =
      Linker.nativeLinker().defaultLookup().findOrThrow(name().toLowerCase(Locale.ROOT));

  /** Each argument is a number, a segment, or a {@linkplain RawPaths raw} name. */
  long call(Object... arguments) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      long[] words = new long[5];
      String subject = "";
      for (int i = 0; i < arguments.length; i++) {
        if (arguments[i] instanceof String name) {
          subject = name;
          words[i] = arena.allocateFrom(name, ISO_8859_1).address();
        } else {
          words[i] =
              arguments[i] instanceof MemorySegment memory
                  ? memory.address()
                  : ((Number) arguments[i]).longValue();
        }
      }
      MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
      long result = invoke(state, words);
      if (this != STRERROR && (int) result == -1) {
        throw failure(state.get(JAVA_INT, 0), RawPaths.text(subject));
      }
      return result;
    }
  }

  private long invoke(MemorySegment state, long[] words) {
    try {
      return (long)
          CALL.invokeExact(function, state, words[0], words[1], words[2], words[3], words[4]);
    } catch (Throwable e) {
      throw new LinkageError(name(), e);
    }
  }

  private static IOException failure(int errno, String subject) throws IOException {
    String reason =
        MemorySegment.ofAddress(STRERROR.call(errno)).reinterpret(Long.MAX_VALUE).getString(0);
    return switch (errno) {
      case NO_ENTRY -> new NoSuchFileException(subject, null, reason);
      case NOT_PERMITTED, NO_ACCESS -> new AccessDeniedException(subject, null, reason);
      default -> new SystemError(errno, subject, reason);
    };
  }

  /** A failure for which Java has no exception of its own. */
  static final class SystemError extends FileSystemException {
    static final int WOULD_BLOCK = 11;
    static final int NOT_EMPTY = 39;
    final int errno;

    SystemError(int errno, String subject, String reason) {
      super(subject, null, reason);
      this.errno = errno;
    }
  }
}
