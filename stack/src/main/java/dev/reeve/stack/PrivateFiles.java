package dev.reeve.stack;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Small files of mode 0600 that a crash leaves either whole or as they were. */
final class PrivateFiles {
  private PrivateFiles() {}

  static void replace(Path file, String text) throws IOException {
    Files.move(draft(file, text), file, ATOMIC_MOVE);
  }

  /** The secret in the file. If there is none, racing processes all get the same new one. */
  static String secret(Path file) throws IOException {
    if (!Files.exists(file)) {
      byte[] random = new byte[24];
      new SecureRandom().nextBytes(random);
      createIfAbsent(file, HexFormat.of().formatHex(random) + "\n");
    }
    String secret = Files.readString(file).strip();
    if (secret.isEmpty()) {
      throw new StackFailure(file + " is empty. Remove it to have a new secret generated.");
    }
    return secret;
  }

  static void createIfAbsent(Path file, String text) throws IOException {
    Path draft = draft(file, text);
    try {
      Files.createLink(file, draft);
      syncDirectoryOf(file);
    } catch (FileAlreadyExistsException _) {
      // The first writer wins.
    } finally {
      Files.delete(draft);
    }
  }

  /** Makes the file's creation, renaming or removal survive a power cut. */
  static void syncDirectoryOf(Path file) throws IOException {
    try (FileChannel directory = FileChannel.open(file.resolveSibling("."))) {
      directory.force(true);
    }
  }

  private static Path draft(Path file, String text) throws IOException {
    Path draft = Files.createTempFile(file.resolveSibling("."), ".draft", "");
    try {
      return Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
    } catch (IOException e) {
      Files.delete(draft);
      throw e;
    }
  }
}
