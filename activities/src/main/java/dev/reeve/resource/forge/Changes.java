package dev.reeve.resource.forge;

import dev.reeve.base.failure.Failure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells all that pushing a commit would publish beyond a base, for a person to read. */
public final class Changes {
  private static final int LONGEST = 1024 * 1024;
  private static final int MOST_COMMITS = 250;
  private static final int FEW_UNREADABLE = 100;
  private static final String FILE = "diff --git ";
  private static final Pattern BETWEEN_FILES = Pattern.compile("(?<=\n)(?=" + FILE + ")");
  private static final String BINARY = "BINARY CONTENT, NOT SHOWN";
  private static final List<String> PLAIN_PATCH =
      List.of("--patch", "--text", "--find-renames", "--abbrev=12", "--ignore-submodules=none");

  private Changes() {}

  /**
   * The same arguments always give the same text.
   *
   * @param started commits dated before this are pointed out as the user's own
   * @throws Failure if the two have no history in common, or there is too much to read
   */
  public static String between(Mirror mirror, String base, String commit, Instant started)
      throws InterruptedException {
    String fork =
        mirror
            .mergeBase(base, commit)
            .orElseThrow(() ->
                Failure.invalid(
                    "unrelated_history",
                    "HEAD has no history in common with the base. Name another base."));
    String range = base + ".." + commit;
    String commits = commits(mirror, range, started);
    List<String> files = patches(mirror, "diff-tree", "-r", fork, commit);
    List<String> steps = patches(mirror, "log", "--format=", "--diff-merges=remerge", range);
    String text =
        commits
            + "\n"
            + mirror.run(
                "diff-tree", "-r", "--find-renames", "--stat=100", "--summary", fork, commit)
            + "\n"
            + String.join("", files)
            + onlyInHistory(steps, files);
    if (text.length() > LONGEST) {
      throw tooLarge("%,d characters, and the limit is %,d".formatted(text.length(), LONGEST));
    }
    // PostgreSQL stores no NUL in text.
    return text.replace('\0', '\u2400').stripTrailing();
  }

  private static String commits(Mirror mirror, String range, Instant started)
      throws InterruptedException {
    String log =
        mirror.run(
            "log",
            "-z",
            "--reverse",
            "--topo-order",
            "--abbrev=12",
            "--max-count=" + (MOST_COMMITS + 1),
            "--format=%ct%n%p%n%h %an <%ae>%n%B",
            range);
    List<String> entries = Pattern.compile("\0").splitAsStream(log).toList();
    if (entries.size() > MOST_COMMITS) {
      throw tooLarge("more than " + MOST_COMMITS + " commits");
    }
    var list = new StringBuilder();
    int earlier = 0;
    for (String entry : entries) {
      String[] fields = entry.split("\n", 4);
      if (fields[1].split(" ", -1).length > 2) {
        throw Failure.invalid(
            "octopus_merge", "a merge of three or more branches cannot be shown. Merge in pairs.");
      }
      boolean isEarlier = Long.parseLong(fields[0]) < started.getEpochSecond();
      earlier += isEarlier ? 1 : 0;
      list.append("  ").append(fields[2]).append(isEarlier ? " (before this session)\n" : "\n");
      fields[3].lines().forEach(line -> list.append("      ").append(line).append('\n'));
    }
    return entries.size()
        + (entries.size() == 1 ? " commit" : " commits")
        + (earlier == 0
            ? ""
            : ", with %d dated before this session: your own work that the base lacks goes too"
                .formatted(earlier))
        + ":\n"
        + list;
  }

  /** A patch for each file. */
  private static List<String> patches(Mirror mirror, String command, String... arguments)
      throws InterruptedException {
    List<String> line = new ArrayList<>(List.of(command));
    line.addAll(PLAIN_PATCH);
    line.addAll(List.of(arguments));
    try {
      return BETWEEN_FILES
          .splitAsStream(mirror.run(line.toArray(String[]::new)))
          .map(Changes::readable)
          .toList();
    } catch (Failure failure) {
      throw failure.kind() == Failure.Kind.TOO_LARGE ? tooLarge("over 64 MiB") : failure;
    }
  }

  /** To git one NUL makes a file binary, which would hide a script. Here it takes much more. */
  private static String readable(String patch) {
    int hunks = patch.indexOf("\n@@ ");
    if (hunks < 0 || patch.indexOf('\0') < 0) {
      return patch;
    }
    String added = String.join("", added(patch));
    String judged = added.isEmpty() ? patch.substring(hunks) : added;
    long unreadable = judged.chars().filter(c -> c < '\t' || c == '\uFFFD').count();
    return unreadable < Math.max(FEW_UNREADABLE, judged.length() / 10)
        ? patch
        : patch.substring(0, hunks + 1) + BINARY + "\n";
  }

  /** A key that one commit adds and the next removes is in no diff, yet it is published. */
  private static String onlyInHistory(List<String> steps, List<String> files) {
    Set<String> shown = new HashSet<>();
    files.forEach(patch -> shown.addAll(added(patch)));
    Set<String> whole = Set.copyOf(files);
    var text = new StringBuilder();
    for (String patch : steps.reversed()) {
      String unseen =
          patch.endsWith("\n" + BINARY + "\n") && !whole.contains(patch)
              ? BINARY + "\n"
              : added(patch).stream()
                  .filter(shown::add)
                  .map(line -> line + "\n")
                  .collect(Collectors.joining());
      if (!unseen.isEmpty()) {
        text.append("in ").append(patch, FILE.length(), patch.indexOf('\n') + 1).append(unseen);
      }
    }
    return text.isEmpty() ? "" : "\nAdded and removed again, but published as history:\n" + text;
  }

  /** Only a line feed ends a line of a patch. */
  private static List<String> added(String patch) {
    int hunks = patch.indexOf("\n@@ ");
    return hunks < 0
        ? List.of()
        : List.of(patch.substring(hunks).split("\n", -1)).stream()
            .filter(line -> line.startsWith("+"))
            .toList();
  }

  private static Failure tooLarge(String size) {
    return Failure.tooLarge(
        "diff_too_large",
        "the change is too large for a person to read: "
            + size
            + ". Take generated files out of the commits, or propose a smaller part.");
  }
}
