package dev.reeve.resource.snapshot;

import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The net effect of a series of spans. */
final class Changes {
  private final NavigableMap<String, Change> byPath = new TreeMap<>();
  private String staged = "";

  /** A new file among the secrets is no change. An older one can be restored, but is not shown. */
  void add(Snapshot before, Snapshot after, Collection<String> others, List<String> secrets) {
    Ignores earlier = before.ignores();
    Ignores later = after.ignores();
    for (String path : before.pathsDifferingFrom(after)) {
      boolean isIndex = path.equals(Change.INDEX);
      boolean secret = secrets.contains(path);
      if (others.contains(path)
          || (secret && before.at(path).equals(Entry.ABSENT))
          || before.manifest.unreadable().stream().anyMatch(top -> isUnknown(path, top, before))
          || (isIndex && stagesTheSame(before.manifest.index().staged(), after))) {
        continue;
      }
      Entry from = before.at(path);
      Entry to = after.at(path);
      boolean listed =
          !RawPaths.isInGit(path)
              && !RawPaths.name(path).startsWith(".reeve-draft-")
              && ((from.hasContent() && !earlier.ignoresFile(path))
                  || (to.hasContent() && !later.ignoresFile(path)));
      Change first = byPath.get(path);
      byPath.put(
          path,
          first == null
              ? new Change(path, from, to, false, listed, secret)
              : new Change(
                  path,
                  first.before(),
                  to,
                  first.shared() || holdsOthersWork(first, before),
                  first.listed() || listed,
                  secret));
      if (isIndex) {
        staged = after.manifest.index().staged();
      }
    }
  }

  /** In the order of their paths, so a directory comes before what it holds. */
  List<Change> all() {
    return byPath.values().stream()
        .filter(change -> !change.before().equals(change.after()))
        .toList();
  }

  List<Change> listed() {
    return all().stream()
        .filter(change ->
            change.listed()
                && !change.secret()
                && (change.before().hasContent() || change.after().hasContent()))
        .toList();
  }

  /** Even {@code git status} rewrites the index, so that is compared by what it stages. */
  boolean isAsLeft(Change change, Snapshot now) {
    return change.after().equals(now.at(change.path()))
        || (change.path().equals(Change.INDEX) && stagesTheSame(staged, now));
  }

  /** A path that is gone or back as it was holds nothing to lose, as after a killed undo. */
  private boolean holdsOthersWork(Change change, Snapshot now) {
    Entry entry = now.at(change.path());
    return !isAsLeft(change, now) && !entry.equals(change.before()) && !entry.equals(Entry.ABSENT);
  }

  private static boolean stagesTheSame(String staged, Snapshot snapshot) {
    return !staged.isEmpty() && staged.equals(snapshot.manifest.index().staged());
  }

  /** What could not be read may have been there all along. */
  private static boolean isUnknown(String path, String unreadable, Snapshot before) {
    return path.startsWith(unreadable + "/")
        || (path.equals(unreadable) && !before.at(path).isDirectory());
  }
}
