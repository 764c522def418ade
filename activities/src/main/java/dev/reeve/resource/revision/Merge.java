package dev.reeve.resource.revision;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.git.Git;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Merges trees path by path. It knows no renames, which git would let carry an agent's edit out of
 * the push surface.
 */
final class Merge {
  static final String CONFLICT = "brain_conflict";

  private Merge() {}

  /**
   * {@code theirs} with what {@code ours} changed since {@code base}. Where the two collide on a
   * path that {@code keepsBoth}, an edit beats a deletion, and our edit is put beside theirs.
   *
   * @throws Failure {@code brain_conflict} if they collide anywhere else
   */
  static Tree of(
      Repository repository, Tree base, Tree ours, String theirs, Predicate<String> keepsBoth) {
    Tree merged = repository.tree(theirs);
    List<String> collisions = new ArrayList<>();
    for (String path : ours.differingFrom(base)) {
      Node was = base.get(path);
      Node our = ours.get(path);
      Node their = merged.stored().get(path);
      if (Objects.equals(their, was) || Objects.equals(their, our)) {
        merged.put(path, our);
        continue;
      }
      Optional<Node> joined = lines(repository, was, our, their);
      if (joined.isPresent()) {
        merged.put(path, joined.get());
      } else if (!keepsBoth.test(path)) {
        collisions.add(path);
      } else if (our != null) {
        merged.put(their == null ? path : our.beside(path), our);
      }
    }
    for (var file : List.copyOf(Map.copyOf(merged.nodes()).entrySet())) {
      String path = file.getKey();
      if (!merged.below(path).isEmpty()) {
        String beside = file.getValue().beside(path);
        merged.put(path, null);
        merged.put(beside, file.getValue());
        if (!keepsBoth.test(beside)) {
          collisions.add(path);
        }
      }
    }
    if (!collisions.isEmpty()) {
      throw Failure.conflict(
          CONFLICT,
          "Both sides changed " + Checkout.listed(collisions) + ", and git cannot merge them.");
    }
    return merged;
  }

  private static Optional<Node> lines(
      Repository repository, @Nullable Node was, @Nullable Node our, @Nullable Node their) {
    if (was == null || our == null || their == null) {
      return Optional.empty();
    }
    if (!was.isFile() || !our.isFile() || !their.isFile()) {
      return Optional.empty();
    }
    String mode = our.mode().equals(was.mode()) ? their.mode() : our.mode();
    Git.Exit exit =
        repository
            .git()
            .feed(
                new byte[0],
                "merge-file",
                "--object-id",
                "--quiet",
                our.id(),
                was.id(),
                their.id());
    return exit.code() == 0
        ? Optional.of(new Node(mode, new String(exit.checked(), UTF_8).strip()))
        : Optional.empty();
  }
}
