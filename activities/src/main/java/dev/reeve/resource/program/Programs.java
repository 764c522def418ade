package dev.reeve.resource.program;

import static java.util.Comparator.comparing;

import dev.reeve.base.failure.Failure;
import dev.reeve.sandbox.JailedProcess;
import dev.reeve.sandbox.Mount;
import dev.reeve.sandbox.Transcript;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the vendors' CLIs: one that Reeve installed, or else the user's own on the PATH. */
public final class Programs {
  /** Runs a bash script in a jail that has these mounts, no network and nothing of a session. */
  public interface BareJail {
    Transcript run(List<Mount> mounts, String script, String input) throws InterruptedException;
  }

  /** An update may replace a binary under the same path. */
  private record Build(Path executable, FileTime modified) {}

  private static final Pattern VERSION =
      Pattern.compile("(?m)^(?:codex-cli )?(\\d+\\.\\d+\\.\\d+\\S*)");

  private static final String ASK_VERSION =
      """
      IFS= read -rd '' program
      mkdir /dev/shm/home
      exec env -i HOME=/dev/shm/home PATH=/usr/bin:/bin "$program" --version
      """;

  private final Path directory;
  private final List<Path> searchPath;
  private final BareJail jail;
  private final Map<Build, String> versions = new ConcurrentHashMap<>();

  /**
   * @param directory where Reeve installs them
   */
  public Programs(Path directory, Map<String, String> environment, BareJail jail) {
    this.directory = directory;
    this.jail = jail;
    String home = environment.getOrDefault("HOME", "");
    searchPath =
        Stream.of(environment.getOrDefault("PATH", "").split(":"))
            .map(entry -> entry.startsWith("~/") ? home + entry.substring(1) : entry)
            .filter(entry -> entry.startsWith("/"))
            .map(Path::of)
            .toList();
  }

  /** Looks anew each time, so an install or an update needs no restart. */
  public Optional<Program> find(Cli cli) {
    return installed(cli)
        .map(binary -> new Program(cli, binary, Program.Source.REEVE))
        .or(
            () ->
                onPath(cli.harness())
                    .flatMap(command -> Launchers.binaryBehind(cli, command).stream())
                    .findFirst()
                    .map(binary -> new Program(cli, binary, Program.Source.PATH)));
  }

  /**
   * As {@link #find}.
   *
   * @throws Failure {@code harness_missing}
   */
  public Program require(Cli cli) {
    return find(cli).orElseThrow(() -> missing(cli));
  }

  /**
   * Asked once for each binary, in a jail, since a PATH can lead anywhere.
   *
   * @throws Failure {@code harness_broken}
   */
  public String version(Program program) throws InterruptedException {
    Build build;
    try {
      build = new Build(program.executable(), Files.getLastModifiedTime(program.executable()));
    } catch (IOException _) {
      throw missing(program.cli());
    }
    String version = versions.get(build);
    if (version == null) {
      version = ask(program);
      versions.put(build, version);
    }
    return version;
  }

  Stream<Path> onPath(String command) {
    return searchPath.stream()
        .map(entry -> entry.resolve(command))
        .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path));
  }

  /** Where the pinned version is, or would be, installed. */
  Path pinnedDirectory(Cli cli) {
    return directory.resolve(cli.harness(), cli.pinnedVersion());
  }

  /** What an earlier release installed serves until the pinned version is installed. */
  private Optional<Path> installed(Cli cli) {
    Path all = directory.resolve(cli.harness());
    if (!Files.isDirectory(all)) {
      return Optional.empty();
    }
    try {
      Optional<Path> pinned = Launchers.packagedIn(cli, pinnedDirectory(cli));
      if (pinned.isPresent()) {
        return pinned;
      }
      try (Stream<Path> others = Files.list(all)) {
        Optional<Path> newest = others.max(comparing(other -> other.toFile().lastModified()));
        return newest.isPresent() ? Launchers.packagedIn(cli, newest.get()) : Optional.empty();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String ask(Program program) throws InterruptedException {
    Transcript answer = jail.run(program.mounts(), ASK_VERSION, program.executable().toString());
    Matcher version = VERSION.matcher(answer.stdout().text());
    JailedProcess.Exit exit = answer.exit();
    if (exit.code() == 0 && version.find()) {
      return version.group(1);
    }
    String said = answer.stderr().text().lines().findFirst().orElse("exit code " + exit.code());
    throw Failure.unavailable(
        "harness_broken",
        "%s does not tell its version in the jail (%s). %s"
            .formatted(program.executable(), said, remedy(program.cli())));
  }

  private Failure missing(Cli cli) {
    String problem =
        onPath(cli.harness())
            .findFirst()
            .map(command -> command + " is a launcher whose binary Reeve cannot find.")
            .orElse(cli.title() + " is not installed, nor on the PATH that Reeve started with.");
    return Failure.invalid("harness_missing", problem + " " + remedy(cli));
  }

  private static String remedy(Cli cli) {
    return "Run `reeve harness install " + cli.harness() + "`.";
  }
}
