package dev.reeve.resource.snapshot;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a workspace would hold with some changes taken back, and whose work that would cost. */
final class UndoPlan {
  private static final Pattern GIT_OBJECT =
      Pattern.compile("(?s)(.*/)?\\.git/(?:.*/)?objects/(?:[0-9a-f]{2}|pack)(?:/.*)?");

  final NavigableMap<String, Entry> target;
  final Set<String> conflicts = new TreeSet<>();
  private final List<Change> taken = new ArrayList<>();

  /** An attempt that was killed may have removed a path and not yet put the right one there. */
  UndoPlan(Changes changes, Snapshot now, boolean resuming) {
    target = now.entries(_ -> true);
    for (Change change : changes.all()) {
      Entry current = now.at(change.path());
      Matcher object = GIT_OBJECT.matcher(change.path());
      boolean isObject = object.matches();
      // A later commit of the user's may need any object, and one too many does no harm.
      boolean spared =
          isObject
              && change.before().equals(Entry.ABSENT)
              && target.containsKey(Objects.requireNonNullElse(object.group(1), "") + ".git");
      if (spared || current.equals(change.before())) {
        continue;
      }
      boolean harmless =
          isObject
              || (resuming && current.equals(Entry.ABSENT))
              || (current.isDirectory()
                  && (change.before().isDirectory() || change.after().isDirectory()));
      if (!harmless && (change.shared() || !changes.isAsLeft(change, now))) {
        conflicts.add(change.path());
      }
      taken.add(change);
      if (change.before().equals(Entry.ABSENT) || change.before().kind() == Entry.Kind.OTHER) {
        target.remove(change.path());
      } else {
        target.put(change.path(), change.before());
      }
    }
    taken.reversed().forEach(change -> mendTree(change.path(), now));
  }

  /** Others' files keep their directories, and a restored file needs its own. */
  private void mendTree(String path, Snapshot now) {
    Entry entry = target.get(path);
    SortedMap<String, Entry> below = RawPaths.below(target, path);
    if (entry == null && !below.isEmpty()) {
      target.put(path, now.at(path).isDirectory() ? now.at(path) : newDirectory());
    } else if (entry != null && !entry.isDirectory()) {
      conflicts.addAll(below.keySet());
      below.clear();
    }
    String parent = target.containsKey(path) ? RawPaths.parent(path) : "";
    for (; !parent.isEmpty(); parent = RawPaths.parent(parent)) {
      Entry above = target.get(parent);
      if (above == null) {
        target.put(parent, now.at(parent).isDirectory() ? now.at(parent) : newDirectory());
      } else if (!above.isDirectory() && above.equals(now.at(parent))) {
        conflicts.add(parent);
        target.put(parent, newDirectory());
      }
    }
  }

  private static Entry newDirectory() {
    return Entry.of(Entry.Kind.DIRECTORY, 0755);
  }
}
