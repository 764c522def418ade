package dev.reeve.record.secret;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a home keeps its keys. A file there is private, appears whole, and is never replaced.
 *
 * @param givenId of the key for secrets that the operator gave every host
 * @param inCluster whether other hosts would lack a key that is made here
 */
public record KeyDirectory(Path path, @Nullable String givenId, BooleanSupplier inCluster) {
  static final String VARIABLE = "REEVE_SECRETS_KEY";

  public KeyDirectory(Path path) {
    this(path, null, () -> false);
  }

  /** Keeps the environment's key, so that it still opens the secrets when a new one replaces it. */
  public static KeyDirectory of(
      Path path, Map<String, String> environment, BooleanSupplier inCluster) {
    String given = environment.getOrDefault(VARIABLE, "").strip().toLowerCase(Locale.ROOT);
    if (!given.matches("(\\p{XDigit}{64})?")) {
      throw Failure.invalid(
          "invalid_config",
          VARIABLE + " must be 64 hexadecimal digits, as from `openssl rand -hex 32`.");
    }
    return new KeyDirectory(
        path,
        given.isEmpty() ? null : SealingKey.keep(new KeyDirectory(path), given).id(),
        inCluster);
  }

  /** 64 bytes that every host with the given key derives alike for this purpose. */
  public Optional<byte[]> derived(String purpose) {
    return Optional.ofNullable(givenId).map(id -> SealingKey.read(this, id).derive(purpose));
  }

  /** Does nothing if the file exists. Afterwards it survives a loss of power. */
  public void create(String name, byte[] content) throws IOException {
    Files.createDirectories(
        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    // A temporary file has mode 0600.
    Path draft = Files.createTempFile(path, "draft-", null);
    try {
      try (var file = FileChannel.open(Files.write(draft, content), WRITE)) {
        file.force(true);
      }
      Files.createLink(path.resolve(name), draft);
    } catch (FileAlreadyExistsException _) {
      // Another process was first, and its file stands.
    } finally {
      Files.delete(draft);
    }
    try (var directory = FileChannel.open(path, READ)) {
      directory.force(true);
    }
  }
}
