package dev.reeve.resource.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Follows a command on the PATH to the native binary that it would start. It runs nothing. */
final class Launchers {
  private static final String ELF = "\177ELF";
  private static final int LONGEST_SHIM = 16 * 1024;

  /** pnpm writes a shell script where npm and bun make a link. */
  private static final Pattern SHIM_TARGET =
      Pattern.compile("\"\\$basedir/([^\"$]*node_modules/[^\"$]+)\"");

  /** These choose a program by the name they are called under, and by files in the user's home. */
  private static final Set<String> DISPATCHERS = Set.of("mise", "volta-shim", "snap");

  private Launchers() {}

  static Optional<Path> binaryBehind(Cli cli, Path command) {
    try {
      Path real = command.toRealPath();
      byte[] head = head(real);
      if (new String(head, ISO_8859_1).startsWith(ELF)) {
        return Optional.of(real)
            .filter(binary -> !DISPATCHERS.contains(String.valueOf(binary.getFileName())));
      }
      Matcher shim = SHIM_TARGET.matcher(new String(head, UTF_8));
      return nearestPackage(
          cli, shim.find() ? real.resolveSibling(shim.group(1)).toRealPath() : real);
    } catch (IOException | InvalidPathException _) {
      return Optional.empty();
    }
  }

  /** The binary of the platform package in this directory's {@code node_modules}. */
  static Optional<Path> packagedIn(Cli cli, Path directory) throws IOException {
    Path binary =
        directory.resolve("node_modules", cli.platformPackage()).resolve(cli.binaryInPackage());
    return Files.isExecutable(binary) ? Optional.of(binary.toRealPath()) : Optional.empty();
  }

  /** As Node would find it from npm's wrapper. */
  private static Optional<Path> nearestPackage(Cli cli, Path wrapper) throws IOException {
    for (Path above = wrapper.getParent(); above != null; above = above.getParent()) {
      Optional<Path> binary = packagedIn(cli, above);
      if (binary.isPresent()) {
        return binary;
      }
    }
    return Optional.empty();
  }

  private static byte[] head(Path file) throws IOException {
    try (InputStream bytes = Files.newInputStream(file)) {
      return bytes.readNBytes(LONGEST_SHIM);
    }
  }
}
