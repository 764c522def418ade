package dev.reeve.base.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads a checkout's commit from git's files, which takes a hundredth of the time of asking git.
 */
public final class Head {
  private static final Pattern COMMIT = Pattern.compile("\\p{XDigit}{40}(\\p{XDigit}{24})?");
  private static final String SYMBOLIC = "ref: ";

  private Head() {}

  /** Empty if there is none, or if only git can tell, as of a linked worktree or a reftable. */
  public static Optional<String> of(Path checkout) {
    Path repository = checkout.resolve(".git");
    try {
      String head = Files.readString(repository.resolve("HEAD")).strip();
      String commit =
          head.startsWith(SYMBOLIC) ? ref(repository, head.substring(SYMBOLIC.length())) : head;
      return Optional.of(commit).filter(COMMIT.asMatchPredicate());
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  private static String ref(Path repository, String name) throws IOException {
    try {
      return Files.readString(repository.resolve(name)).strip();
    } catch (NoSuchFileException _) {
      try (Stream<String> packed = Files.lines(repository.resolve("packed-refs"), ISO_8859_1)) {
        return packed
            .filter(line -> line.endsWith(" " + name))
            .map(line -> line.substring(0, line.indexOf(' ')))
            .findFirst()
            .orElse("");
      }
    }
  }
}
