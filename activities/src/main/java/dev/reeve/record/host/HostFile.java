package dev.reeve.record.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.db.Ids;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.secret.KeyDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The name of a home as a host. It ends in random letters, since a machine that comes back under
 * its old name with an empty disk is another host.
 *
 * @param disk the file's inode, which a copy of the home does not have
 */
public record HostFile(Path file, String name, long disk) {
  private static final String VARIABLE = "REEVE_HOST_NAME";
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");

  /** Names the home, unless it has a name. */
  public static HostFile in(Path home, Map<String, String> environment) {
    Path file = home.resolve("host");
    try {
      if (!Files.exists(file)) {
        String given = environment.getOrDefault(VARIABLE, "").strip();
        String stem =
            given.isEmpty()
                ? Files.readString(Path.of("/proc/sys/kernel/hostname")).strip()
                : given;
        String name = checked(Ids.next(stem), VARIABLE);
        new KeyDirectory(home).create("host", (name + "\n").getBytes(UTF_8));
      }
      return new HostFile(
          file,
          checked(Files.readString(file).strip(), file.toString()),
          (Long) Files.getAttribute(file, "unix:ino"));
    } catch (IOException e) {
      throw Failure.invalid("invalid_host", file + " cannot be used: " + e);
    }
  }

  private static String checked(String name, String source) {
    if (!NAME.matcher(name).matches()) {
      throw Failure.invalid(
          "invalid_host",
          source + " must be a name of up to 80 letters, digits, '.', '_' and '-'.");
    }
    return name;
  }
}
