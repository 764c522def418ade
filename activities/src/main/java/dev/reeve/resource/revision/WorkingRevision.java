package dev.reeve.resource.revision;

import static java.util.Objects.requireNonNull;

import dev.reeve.resource.brain.Surface;
import dev.reeve.resource.snapshot.Entry;
import dev.reeve.resource.snapshot.SharedTree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes a revision of the brain as it is on disk, so that what begins now keeps the operator's
 * uncommitted edits however long it lasts. It moves no branch.
 */
public final class WorkingRevision {
  /** A revision, and the files whose state on disk it does not hold. */
  public record Made(String revision, List<LeftOut> leftOut) {}

  private record Taken(String head, List<SharedTree.Item> files, Made made) {}

  private final Repository repository;
  private final Surface surface;
  private @Nullable Taken last;

  public WorkingRevision(Repository repository, Surface surface) {
    this.repository = repository;
    this.surface = surface;
  }

  /** The head, if nothing but the push surface differs from it. */
  public synchronized Made take() {
    String head = repository.requireHead();
    var capture = new Capture(repository, repository.checkout());
    List<SharedTree.Item> files = files(capture);
    if (last != null && last.head().equals(head) && last.files().equals(files)) {
      return last.made();
    }
    boolean settled = files.stream().allMatch(Capture::isSettled);
    Tree tree = repository.tree(head);
    List<LeftOut> leftOut = capture.into(tree, path -> !surface.holds(path), files);
    var made = new Made(tree.changed().isEmpty() ? head : commit(tree, head), leftOut);
    last = settled ? new Taken(head, files, made) : null;
    return made;
  }

  /** The same edits give the same commit, which its ref keeps. */
  private String commit(Tree tree, String head) {
    String ref = "refs/reeve/edits/" + head + "-" + repository.write(tree);
    return repository
        .resolve(ref)
        .orElseGet(() -> {
          String commit = repository.commit(tree, "Uncommitted edits, as a run found them", head);
          repository.git().run("update-ref", ref, commit);
          return commit;
        });
  }

  private List<SharedTree.Item> files(Capture capture) {
    var checkout = new SharedTree(repository.checkout());
    List<SharedTree.Item> files = new ArrayList<>();
    try {
      for (String name : requireNonNull(repository.checkout().toFile().list())) {
        Optional<SharedTree.Item> item =
            name.startsWith(".") || surface.holds(name + "/any")
                ? Optional.empty()
                : checkout.find(name);
        if (item.isPresent()) {
          files.addAll(
              item.get().kind() == Entry.Kind.DIRECTORY
                  ? capture.list(List.of(name))
                  : List.of(item.get()));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    files.removeIf(file -> surface.holds(file.path()));
    return files;
  }
}
