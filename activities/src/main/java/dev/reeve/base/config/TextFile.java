package dev.reeve.base.config;

import static java.util.Objects.requireNonNull;

import dev.reeve.base.failure.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * A file that an operator edits.
 *
 * @param name what errors call it
 * @param errorCode the code of every failure that it causes
 */
public record TextFile(String name, String errorCode) {
  public static final int MAX_BYTES = 1 << 20;

  /** The text at {@code path}, or nothing if there is no such file. */
  public Optional<String> read(Path path) {
    try (InputStream file = Files.newInputStream(path)) {
      byte[] bytes = file.readNBytes(MAX_BYTES + 1);
      checkSize(bytes.length);
      return Optional.of(new UnicodeReader(new ByteArrayInputStream(bytes)).readAllAsString());
    } catch (NoSuchFileException e) {
      if (Files.isSymbolicLink(path)) {
        throw error("is a symbolic link to a file that does not exist.");
      }
      return Optional.empty();
    } catch (CharacterCodingException e) {
      throw error("is not UTF-8 text. Save it as UTF-8.");
    } catch (IOException e) {
      throw error("cannot be read: " + e);
    }
  }

  /** Writes a resource of {@code owner} to {@code path}, whole, unless something is there. */
  public static void createIfMissing(Path path, Class<?> owner, String resource) {
    if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    try (InputStream starter = requireNonNull(owner.getResourceAsStream(resource))) {
      Path directory = Files.createDirectories(requireNonNull(path.toAbsolutePath().getParent()));
      Path draft =
          Files.write(Files.createTempFile(directory, ".new-", ""), starter.readAllBytes());
      try {
        Files.move(draft, path);
      } catch (FileAlreadyExistsException createdMeanwhile) {
        Files.delete(draft);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot create " + path, e);
    }
  }

  public Failure error(int line, String problem) {
    return Failure.invalid(errorCode, name + ":" + line + ": " + problem);
  }

  void checkSize(int size) {
    if (size > MAX_BYTES) {
      throw error("is larger than 1 MiB.");
    }
  }

  private Failure error(String problem) {
    return Failure.invalid(errorCode, name + " " + problem);
  }
}
