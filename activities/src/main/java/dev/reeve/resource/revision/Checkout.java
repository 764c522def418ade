package dev.reeve.resource.revision;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Sets;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.brain.Surface;
import dev.reeve.resource.snapshot.DurableFiles;
import dev.reeve.resource.snapshot.RawPaths;
import dev.reeve.resource.snapshot.SharedTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves the running checkout's branch, index and files, while agents write to the surface and an
 * operator edits the rest. The caller holds the sync's lease.
 */
final class Checkout {
  private static final List<String> UNFINISHED =
      List.of("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply");

  /**
   * A move that a crash must not leave half made.
   *
   * @param writes whether it commits what is on disk, rather than putting a commit there
   */
  record Move(String branch, String from, String to, boolean writes) {}

  private final Repository repository;
  private final Surface surface;
  private final Writes journal;
  private final SharedTree files;
  private final Swaps swaps;

  Checkout(Repository repository, Surface surface, Writes journal) {
    this.repository = repository;
    this.surface = surface;
    this.journal = journal;
    files = new SharedTree(repository.checkout());
    swaps = new Swaps(repository);
  }

  /**
   * Finishes what a crash left, and returns the branch.
   *
   * @throws Failure while the operator is in the middle of something
   */
  String open() throws IOException {
    Path brain = repository.checkout();
    for (String mark : UNFINISHED) {
      if (Files.exists(repository.gitDirectory().resolve(mark))) {
        throw Failure.conflict(
            "brain_busy", "A merge or rebase is unfinished in " + brain + ". Finish or abort it.");
      }
    }
    // What such a checkout lacks would be taken for deleted.
    if (Files.exists(repository.gitDirectory().resolve("info/sparse-checkout"))
        && repository
            .git()
            .ask("config", "--bool", "core.sparseCheckout")
            .equals(Optional.of("true"))) {
      throw Failure.conflict(
          "brain_sparse", brain + " is sparse. Run `git sparse-checkout disable` there.");
    }
    String branch =
        repository
            .git()
            .ask("symbolic-ref", "--quiet", "HEAD")
            .orElseThrow(
                () -> Failure.conflict("brain_busy", brain + " is on no branch. Switch to one."))
            .replaceFirst("^refs/heads/", "");
    Optional<Move> unfinished = DurableFiles.read(intent(), Move.class);
    if (unfinished.isPresent()) {
      resume(unfinished.get(), branch);
    }
    return branch;
  }

  /** See {@link Swaps#tidy}. */
  boolean tidy() throws IOException {
    return swaps.tidy();
  }

  /** Commits a tree that was taken from the disk, and journals its writes. */
  void commit(String branch, Tree taken) throws IOException {
    List<String> paths = taken.changed();
    String commit = repository.commit(taken, "Sync " + listed(paths), taken.origin());
    var move = new Move(branch, taken.origin(), commit, true);
    DurableFiles.write(intent(), move);
    moveBranch(move, taken, paths);
    journal.record(commit, taken.stored(), taken);
    Files.deleteIfExists(intent());
  }

  /** Puts one file on disk and in a commit of its own. Returns the head. */
  String write(String branch, Path file, String text, String message) throws IOException {
    Path real = Objects.requireNonNull(file.getParent()).toRealPath().resolve(file.getFileName());
    String path = repository.checkout().toRealPath().relativize(real).toString();
    byte[] content = text.getBytes(UTF_8);
    files.write(path, content);
    Tree tree = repository.tree(repository.requireHead());
    repository.store(List.of(content));
    tree.put(path, new Node(Node.FILE, Repository.hash(tree.origin(), "blob", content)));
    if (tree.changed().isEmpty()) {
      return tree.origin();
    }
    String commit = repository.commit(tree, message, tree.origin());
    moveBranch(new Move(branch, tree.origin(), commit, true), tree, List.of(path));
    return commit;
  }

  /**
   * Brings the checkout to a descendant of its commit.
   *
   * @throws Failure {@code uncommitted_edits} if that would overwrite one
   */
  void advance(String branch, String from, String to) throws IOException {
    Tree old = repository.tree(from);
    Tree wanted = repository.tree(to);
    List<String> paths = wanted.differingFrom(old);
    List<String> edited = edited(paths, old, wanted);
    var move = new Move(branch, from, to, false);
    if (edited.isEmpty()) {
      DurableFiles.write(intent(), move);
      // Removals go first, to make way.
      for (String path :
          paths.stream().sorted(Comparator.comparing(wanted.nodes()::containsKey)).toList()) {
        if (!put(path, onDisk(old, path), onDisk(wanted, path))) {
          edited.add(path);
        }
      }
    }
    if (!edited.isEmpty()) {
      Files.deleteIfExists(intent());
      throw Failure.conflict(
          "uncommitted_edits",
          "New commits change %s, which you have edited in %s. Commit or undo your edits."
              .formatted(listed(edited), repository.checkout()));
    }
    moveBranch(move, wanted, paths);
    Files.deleteIfExists(intent());
    var _ = swaps.tidy();
  }

  /** The first few, for a message. */
  static String listed(List<String> paths) {
    String first = String.join(", ", paths.subList(0, Math.min(3, paths.size())));
    return paths.size() > 3 ? first + " and " + (paths.size() - 3) + " more" : first;
  }

  private void resume(Move move, String branch) throws IOException {
    String head = repository.requireHead();
    if (move.writes() && repository.isAncestor(move.to(), head)) {
      journal.record(move.to(), repository.tree(move.from()).stored(), repository.tree(move.to()));
    } else if (!move.writes() && move.branch().equals(branch) && move.from().equals(head)) {
      advance(branch, move.from(), move.to());
    }
    Files.deleteIfExists(intent());
  }

  private void moveBranch(Move move, Tree tree, List<String> paths) {
    // Otherwise the operator's next commit would undo this one.
    Repository.stage(repository.git(), tree, paths);
    repository
        .git()
        .run(
            "update-ref",
            "-m",
            "reeve: sync",
            "refs/heads/" + move.branch(),
            move.to(),
            move.from());
  }

  /** Those off the surface that the disk or the index has in a version of the operator's. */
  private List<String> edited(List<String> paths, Tree old, Tree wanted) throws IOException {
    List<String> edited = new ArrayList<>();
    List<String> cold = paths.stream().filter(path -> !surface.holds(path)).toList();
    Set<String> staged = cold.isEmpty() ? Set.of() : Sets.intersection(staged(old), staged(wanted));
    for (String path : cold) {
      boolean isDirectory = !old.below(path).isEmpty() || !wanted.below(path).isEmpty();
      Node found = Version.at(files, path, old.origin());
      boolean isKnown =
          Swaps.isSame(found, onDisk(old, path))
              || Swaps.isSame(found, onDisk(wanted, path))
              || (onDisk(old, path) == null && onDisk(wanted, path) == null)
              || (isDirectory && Files.isDirectory(repository.checkout().resolve(path)));
      if (!isKnown || staged.contains(path)) {
        edited.add(path);
      }
    }
    return edited;
  }

  private Set<String> staged(Tree since) {
    return Set.copyOf(
        Repository.fields(
            repository.git().run("diff-index", "--cached", "--name-only", "-z", since.origin())));
  }

  /** False if an operator's edit is in the way. */
  private boolean put(String path, @Nullable Node old, @Nullable Node wanted) throws IOException {
    if (old == null && wanted == null) {
      return true;
    }
    boolean isPut = swaps.put(path, old, wanted);
    if (wanted == null) {
      String parent = RawPaths.parent(path);
      while (!surface.holds(parent) && files.removeIfEmpty(parent)) {
        parent = RawPaths.parent(parent);
      }
      return true;
    }
    if (isPut || !surface.holds(path)) {
      return isPut;
    }
    // An agent has written since the last commit. The next one takes both versions.
    return swaps.put(wanted.beside(path), null, wanted) || putAtTop(path, wanted);
  }

  /** An agent may have put a file or a link in the place of a directory. */
  private boolean putAtTop(String path, Node wanted) throws IOException {
    String entry =
        surface.entries().stream()
            .filter(it -> (path + "/").startsWith(it + "/"))
            .findFirst()
            .orElseThrow();
    return swaps.put(wanted.beside(entry + "/" + RawPaths.name(path)), null, wanted);
  }

  private static @Nullable Node onDisk(Tree tree, String path) {
    Node node = tree.get(path);
    return node == null || node.mode().equals(Node.SUBMODULE) ? null : node;
  }

  private Path intent() {
    return repository.own("state").resolve("move.json");
  }
}
