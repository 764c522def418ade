package dev.reeve.resource.program;

import static java.util.Comparator.comparingLong;

import dev.reeve.base.failure.Failure;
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
  private record Question(Path executable, FileTime modified, String arguments) {}

  private static final Pattern VERSION =
      Pattern.compile("(?m)^(?:codex-cli )?(\\d+\\.\\d+\\.\\d+\\S*)");

  private final Path directory;
  private final List<Path> searchPath;
  private final BareJail jail;
  private final Map<Question, String> answers = new ConcurrentHashMap<>();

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
        .or(() ->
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
   * The version that it reports.
   *
   * @throws Failure {@code harness_broken}
   */
  public String version(Program program) throws InterruptedException {
    Matcher version = VERSION.matcher(output(program, "--version"));
    if (!version.find()) {
      throw broken(program, "it prints no version");
    }
    return version.group(1);
  }

  /**
   * What it prints for these fixed words of bash. Each binary is asked once, with an empty
   * environment, and in a jail since a PATH can lead anywhere.
   *
   * @throws Failure {@code harness_broken}
   */
  public String output(Program program, String arguments) throws InterruptedException {
    Path executable = program.executable();
    Question question;
    try {
      question = new Question(executable, Files.getLastModifiedTime(executable), arguments);
    } catch (IOException _) {
      throw missing(program.cli());
    }
    String answer = answers.get(question);
    if (answer == null) {
      Transcript ran =
          jail.run(
              program.mounts(),
              """
              IFS= read -rd '' program
              mkdir /dev/shm/home
              exec env -i HOME=/dev/shm/home PATH=/usr/bin:/bin "$program" %s
              """
                  .formatted(arguments),
              executable.toString());
      int code = ran.exit().code();
      if (code != 0) {
        throw broken(program, ran.stderr().text().lines().findFirst().orElse("exit code " + code));
      }
      answer = ran.stdout().text();
      answers.put(question, answer);
    }
    return answer;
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
        Optional<Path> newest = others.max(comparingLong(other -> other.toFile().lastModified()));
        return newest.isPresent() ? Launchers.packagedIn(cli, newest.get()) : Optional.empty();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Failure broken(Program program, String sign) {
    return Failure.unavailable(
        "harness_broken",
        "%s does not work in the jail (%s). %s"
            .formatted(program.executable(), sign, remedy(program.cli())));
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
