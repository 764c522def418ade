package dev.reeve.stack;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** An exclusive claim on a home, which the kernel releases if its process dies. */
public final class HomeLock implements AutoCloseable {
  // Closing any channel to a file drops this process's lock on it, so a held file is never
  // reopened. The map also keeps the channel from being collected.
  private static final Map<Path, FileChannel> HELD = new HashMap<>();

  private final Path file;
  private final FileChannel channel;

  private HomeLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  static Optional<HomeLock> tryAcquire(Path directory, String name) {
    synchronized (HELD) {
      try {
        Path file = directory.toRealPath().resolve(name);
        if (HELD.containsKey(file)) {
          return Optional.empty();
        }
        FileChannel channel = FileChannel.open(file, CREATE, WRITE);
        if (channel.tryLock() == null) {
          channel.close();
          return Optional.empty();
        }
        HELD.put(file, channel);
        return Optional.of(new HomeLock(file, channel));
      } catch (IOException e) {
        throw new StackFailure("Cannot lock " + directory.resolve(name), e);
      }
    }
  }

  @Override
  public void close() {
    synchronized (HELD) {
      try {
        channel.close();
        HELD.remove(file, channel);
      } catch (IOException e) {
        throw new StackFailure("Cannot unlock " + file, e);
      }
    }
  }
}
