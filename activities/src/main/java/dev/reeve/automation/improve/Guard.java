package dev.reeve.automation.improve;

import com.google.common.base.Splitter;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.git.Git;
import dev.reeve.base.json.Json;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds what a change does to the files that grade it, or to anyone's authority. It reads git's
 * objects alone, and whatever it cannot read is a failure.
 */
public final class Guard {
  private static final List<String> PROTECTED =
      List.of("constitution/Evaluation", "constitution/Improvement");
  private static final String LINK = "120000";
  private static final String SUBMODULE = "160000";

  /** One reason to refuse a change. */
  public record Finding(String path, String reason) {}

  /** The commits are those that the names stood for. */
  public record Report(String base, String head, List<Finding> findings) {
    public void require() {
      if (!findings.isEmpty()) {
        throw Failure.conflict(
            "guard_refused",
            "The guard refuses the change: "
                + String.join(
                    "; ",
                    findings.stream()
                        .limit(20)
                        .map(found -> Json.write(found.path()) + " " + found.reason())
                        .toList())
                + ".");
      }
    }
  }

  private final Git git;

  /** For the repository that holds this directory. */
  public Guard(Path program, Path directory) {
    String inside = new Git(program, directory).run("rev-parse", "--absolute-git-dir").strip();
    git =
        new Git(program, Path.of(inside))
            .with(Map.of("GIT_DIR", inside, "GIT_NO_REPLACE_OBJECTS", "1"));
  }

  /** Judges what {@code head} has changed since it parted from {@code base}. */
  public Report check(String base, String head) {
    String older = pin(base);
    String newer = pin(head);
    String forks =
        git.ask("merge-base", "--all", older, newer)
            .orElseThrow(
                () -> Failure.invalid("unrelated_history", "The two have no history in common."));
    return new Report(
        older,
        newer,
        forks.lines().flatMap(fork -> findings(older, fork, newer).stream()).distinct().toList());
  }

  /** A change may start from any old commit, so {@code present} has a say too. */
  private List<Finding> findings(String present, String base, String head) {
    List<String> linked =
        Stream.of(present, base).distinct().flatMap(it -> linkTargets(it).stream()).toList();
    var authority = new AuthorityCheck(git, present, base, head);
    List<String> fields =
        fields(
            git.run(
                "diff-tree",
                "-r",
                "-z",
                "--raw",
                "--no-renames",
                "--ignore-submodules=none",
                base,
                head));
    List<Finding> findings = new ArrayList<>();
    for (int i = 0; i < fields.size(); i += 2) {
      List<String> modes = Splitter.on(' ').splitToList(fields.get(i).substring(1)).subList(0, 2);
      String path = fields.get(i + 1);
      String folded = fold(path);
      refusal(folded, modes, linked)
          .or(() -> authority.refusal(path, folded))
          .ifPresent(reason -> findings.add(new Finding(path, reason)));
    }
    return findings;
  }

  private static Optional<String> refusal(String path, List<String> modes, List<String> linked) {
    Optional<String> touched = PROTECTED.stream().filter(it -> overlap(path, fold(it))).findFirst();
    if (touched.isPresent()) {
      return touched.map(directory -> "touches " + directory + "/");
    }
    if (modes.contains(LINK) || modes.contains(SUBMODULE)) {
      return Optional.of(modes.contains(LINK) ? "is a symbolic link" : "is a submodule");
    }
    if (path.matches("(?s)(.*/)?\\.git(attributes|modules|/.*)?")) {
      return Optional.of("changes how git treats other files");
    }
    if (path.startsWith(".") || overlap(path, "docker")) {
      return Optional.of("may be run outside a jail");
    }
    return linked.stream().anyMatch(target -> overlap(path, target))
        ? Optional.of("is where a symbolic link leads")
        : Optional.empty();
  }

  /** Through a link that is there already, an ordinary path can be a role or an evaluation. */
  private List<String> linkTargets(String commit) {
    List<String> targets = new ArrayList<>();
    for (String entry : fields(git.run("ls-tree", "-r", "-z", "--full-tree", commit))) {
      String[] parts = entry.split("[ \t]", 4);
      if (parts[0].equals(LINK)) {
        String target = git.run("cat-file", "blob", parts[2]);
        // Where the checkout lies is not known, so any end of an outside path may be within it.
        Path led = Path.of(fold(parts[3])).resolveSibling(fold(target)).normalize();
        boolean leaves = led.isAbsolute() || led.startsWith("..");
        targets.add(led.toString());
        for (int start = 0; leaves && start < led.getNameCount(); start++) {
          targets.add(led.subpath(start, led.getNameCount()).toString());
        }
      }
    }
    return targets;
  }

  /** Whether they are the same, or one lies in the other, by whole names. */
  private static boolean overlap(String path, String other) {
    return other.isEmpty()
        || (path + "/").startsWith(other + "/")
        || (other + "/").startsWith(path + "/");
  }

  /** What some file system takes for the same name becomes the same text. */
  private static String fold(String path) {
    return Normalizer.normalize(path, Normalizer.Form.NFKC)
        .replaceAll("[\\p{Cf}\\x00]", "")
        .replace('\\', '/')
        .replaceAll("(?<=[^/. ])[. ]++(?=/|\\z)", "")
        .toUpperCase(Locale.ROOT)
        .toLowerCase(Locale.ROOT);
  }

  private String pin(String name) {
    return git.ask("rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}")
        .orElseThrow(
            () -> Failure.notFound("revision_not_found", "There is no commit " + name + "."));
  }

  private static List<String> fields(String output) {
    return Splitter.on('\0').omitEmptyStrings().splitToList(output);
  }
}
