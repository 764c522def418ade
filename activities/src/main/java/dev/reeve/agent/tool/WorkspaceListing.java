package dev.reeve.agent.tool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import dev.reeve.record.journal.FileChange;
import dev.reeve.resource.project.Workplace;
import dev.reeve.sandbox.Transcript;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the files that a turn changed, by their size, time and mode before and after it. */
public final class WorkspaceListing {
  private static final int SIZE_LIMIT = 64 * BuiltIn.MEBIBYTE;

  /** rg, not git: it needs no repository, and runs nothing that a repository configures. */
  private static final String SCRIPT =
      """
      hash rg xargs stat || exit
      rg --files --null --hidden --no-config --no-messages --no-require-git --no-ignore-dot \
        --no-ignore-global --glob '!.git' --glob '!.reeve-draft-*' |
        xargs -0 -r stat --printf '%s,%.9Y,%a %n\\0' --
      # A file that is unreadable, or vanishes meanwhile, is only left out.
      (( PIPESTATUS[0] <= 2 && (PIPESTATUS[1] == 0 || PIPESTATUS[1] == 123) ))
      """;

  private final Jails jails;

  public WorkspaceListing(Jails jails) {
    this.jails = jails;
  }

  /**
   * Lists the regular files that git would not ignore, in a form that only {@link #changes} reads.
   *
   * @throws Failure if the jail fails or the listing exceeds 64 MiB
   */
  public byte[] scan(Workplace workplace) throws InterruptedException {
    Transcript ran = jails.runBare(workplace, new Jails.Script(SCRIPT, new byte[0], SIZE_LIMIT));
    if (ran.exit().code() != 0) {
      throw Failure.unavailable(
          "listing_failed", "The workspace could not be listed. " + ran.stderr().text().strip());
    }
    if (!ran.stdout().complete()) {
      throw Failure.tooLarge("listing_too_large", "The workspace has too many files to list.");
    }
    return ran.stdout().bytes();
  }

  /** In the order of their paths. */
  public static List<FileChange> changes(byte[] before, byte[] after) {
    Map<String, String> earlier = stamps(before);
    List<FileChange> changes = new ArrayList<>();
    stamps(after)
        .forEach(
            (path, stamp) -> {
              String previous = earlier.remove(path);
              if (!stamp.equals(previous)) {
                changes.add(
                    change(
                        path, previous == null ? FileChange.Kind.ADDED : FileChange.Kind.MODIFIED));
              }
            });
    earlier.keySet().forEach(path -> changes.add(change(path, FileChange.Kind.DELETED)));
    changes.sort(Comparator.comparing(FileChange::path));
    return List.copyOf(changes);
  }

  /** Paths stay bytes, one to a char, since two that are not UTF-8 could decode alike. */
  private static Map<String, String> stamps(byte[] listing) {
    Map<String, String> stamps = new HashMap<>();
    for (String entry : new String(listing, ISO_8859_1).split("\0", -1)) {
      int space = entry.indexOf(' ');
      if (space > 0) {
        stamps.put(entry.substring(space + 1), entry.substring(0, space));
      }
    }
    return stamps;
  }

  private static FileChange change(String path, FileChange.Kind kind) {
    return new FileChange(new String(path.getBytes(ISO_8859_1), UTF_8), kind);
  }
}
