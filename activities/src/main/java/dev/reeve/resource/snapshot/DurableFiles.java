package dev.reeve.resource.snapshot;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.reeve.base.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/** Files in Reeve's home that a crash leaves either as they were or wholly replaced. */
public final class DurableFiles {
  private DurableFiles() {}

  public static <T> Optional<T> read(Path file, Class<T> type) {
    try {
      return Optional.of(Json.read(Files.readString(file), type));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void write(Path file, Object document) {
    try {
      Path directory = Files.createDirectories(Objects.requireNonNull(file.getParent()));
      Path draft = Files.createTempFile(directory, ".draft-", "");
      Files.writeString(draft, Json.write(document));
      sync(draft);
      Files.move(draft, file, ATOMIC_MOVE);
      sync(directory);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
