package dev.reeve.resource.revision;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.git.Git;
import dev.reeve.resource.snapshot.Entry;
import dev.reeve.resource.snapshot.RawPaths;
import dev.reeve.resource.snapshot.SharedTree;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Takes the plain files that agents wrote into a tree. What must not be committed stays on disk,
 * and its path keeps what the tree had. One instance serves one thread at a time.
 */
final class Capture {
  static final int MOST_FILES = 20_000;

  private static final int LARGEST_FILE = 4 << 20;
  private static final int LARGEST_COMMIT = 64 << 20;
  private static final int LONGEST_PATH = 1000;

  /** A file that changed more lately could change again without its time showing it. */
  private static final Duration SETTLED = Duration.ofSeconds(1);

  /** What git reads as its own on some system, or a person cannot see for what it is. */
  private static final Pattern UNSAFE_NAME =
      Pattern.compile(
          "(?i)(^|/)(\\.git(attributes|modules|ignore)?|g[a-z0-9]{0,5}~\\d+)[. ]*(:|/|$)"
              + "|[\\p{Cc}\\p{Cf}\\\\\\uFFFD]");

  private final Repository repository;
  private final SharedTree files;
  private Map<SharedTree.Item, Node> known = Map.of();

  Capture(Repository repository, Path root) {
    this.repository = repository;
    files = new SharedTree(root);
  }

  List<SharedTree.Item> list(List<String> directories) throws IOException {
    List<SharedTree.Item> items = new ArrayList<>();
    for (String directory : directories) {
      items.addAll(files.list(directory, MOST_FILES));
    }
    items.removeIf(item -> RawPaths.name(item.path()).startsWith(SharedTree.DRAFT));
    return items;
  }

  static boolean isSettled(SharedTree.Item item) {
    return Instant.EPOCH.plusNanos(item.changed()).plus(SETTLED).isBefore(Instant.now());
  }

  /** Makes the part of the tree that is {@code within} match the listing, and stores its blobs. */
  List<LeftOut> into(Tree tree, Predicate<String> within, List<SharedTree.Item> items) {
    Set<String> ignored = ignored(tree, items);
    List<String> submodules =
        tree.stored().entrySet().stream()
            .filter(entry -> entry.getValue().mode().equals(Node.SUBMODULE))
            .map(Map.Entry::getKey)
            .toList();
    Set<String> present = new HashSet<>();
    Set<LeftOut> leftOut = new LinkedHashSet<>();
    var taking = new Taking(tree);
    for (SharedTree.Item item : items) {
      // Its files would take the place of the submodule in the tree.
      Optional<String> submodule =
          submodules.stream().filter(it -> item.path().startsWith(it + "/")).findFirst();
      if (submodule.isPresent()) {
        leftOut.add(new LeftOut(submodule.get(), "it is a submodule"));
        continue;
      }
      present.add(item.path());
      if (item.kind() == Entry.Kind.DIRECTORY) {
        present.addAll(tree.below(item.path()));
      }
      (ignored.contains(item.path()) ? Optional.of("the brain's .gitignore") : taking.take(item))
          .ifPresent(reason -> leftOut.add(new LeftOut(item.path(), reason)));
    }
    tree.stored()
        .forEach((path, node) -> {
          if (within.test(path)
              && !node.mode().equals(Node.SUBMODULE)
              && !present.contains(path)
              && isGone(path)) {
            tree.put(path, null);
          }
        });
    repository.store(taking.blobs);
    known = taking.seen;
    return List.copyOf(leftOut);
  }

  /** A listing can miss a file that is being replaced. */
  private boolean isGone(String path) {
    try {
      return !path.contains("\uFFFD")
          && files.find(path).filter(item -> item.kind() != Entry.Kind.DIRECTORY).isEmpty();
    } catch (IOException _) {
      return false;
    }
  }

  /** The state of one pass. */
  private final class Taking {
    private final Tree tree;
    private final List<byte[]> blobs = new ArrayList<>();
    private final Map<SharedTree.Item, Node> seen = new HashMap<>();
    private long room = LARGEST_COMMIT;

    Taking(Tree tree) {
      this.tree = tree;
    }

    /** Why it is left out, if it is. */
    Optional<String> take(SharedTree.Item item) {
      Node tracked = tree.get(item.path());
      Optional<String> refusal = refusal(item).or(() -> lackOfRoom(item));
      if (tracked == null && refusal.isPresent()) {
        return refusal;
      }
      boolean settled = isSettled(item);
      try {
        Optional<Version> version =
            tracked != null && tracked.equals(known.get(item))
                ? Optional.empty()
                : Optional.of(Version.of(files, item, tree.origin()));
        if (version.isEmpty() || version.get().node().equals(tracked)) {
          if (settled && tracked != null) {
            seen.put(item, tracked);
          }
          return Optional.empty();
        }
        if (refusal.isEmpty() && version.get().size() > LARGEST_FILE) {
          return Optional.of("it is still growing");
        }
        if (refusal.isEmpty()) {
          blobs.add(version.get().content());
          room -= version.get().size();
          tree.put(item.path(), version.get().node());
        }
        return refusal;
      } catch (IOException e) {
        return refusal.or(() -> Optional.of("it cannot be read: " + e.getMessage()));
      }
    }

    private Optional<String> lackOfRoom(SharedTree.Item item) {
      return item.size() > room ? Optional.of("one commit takes 64 MiB") : Optional.empty();
    }
  }

  private static Optional<String> refusal(SharedTree.Item item) {
    if (item.path().length() > LONGEST_PATH || UNSAFE_NAME.matcher(item.path()).find()) {
      return Optional.of("its name is git's own, too long, or not plain text");
    }
    return switch (item.kind()) {
      case FILE -> item.size() > LARGEST_FILE ? Optional.of("it is over 4 MiB") : Optional.empty();
      case LINK -> Optional.of("it is a symbolic link");
      case DIRECTORY -> Optional.of("the directory is too deep or unreadable");
      case OTHER, ABSENT -> Optional.of("it is not a regular file");
    };
  }

  /** By the operator's rules alone, which apply to new files as they do in git. */
  private Set<String> ignored(Tree tree, List<SharedTree.Item> items) {
    String fresh =
        items.stream()
            .filter(item -> tree.get(item.path()) == null && refusal(item).isEmpty())
            .map(item -> "./" + item.path() + "\0")
            .collect(Collectors.joining());
    if (fresh.isEmpty()) {
      return Set.of();
    }
    String rules = "core.excludesFile=" + repository.checkout().resolve(".gitignore");
    Git.Exit exit =
        repository
            .git()
            .feed(
                fresh.getBytes(UTF_8), "-c", rules, "check-ignore", "--no-index", "-z", "--stdin");
    return exit.code() == 1
        ? Set.of()
        : Repository.fields(new String(exit.checked(), UTF_8)).stream()
            .map(path -> path.substring("./".length()))
            .collect(Collectors.toSet());
  }
}
