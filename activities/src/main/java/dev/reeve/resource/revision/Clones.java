package dev.reeve.resource.revision;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import dev.reeve.base.db.Ids;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.brain.SkillProjects;
import dev.reeve.resource.project.Workplace;
import dev.reeve.resource.snapshot.RawPaths;
import dev.reeve.resource.snapshot.SharedTree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The writable copies of the brain that sessions work in. A session has one at a time, whose name
 * is its turn and the commit that it was made from. It has no {@code .git} for the host to trust.
 */
final class Clones {
  private static final Logger log = LoggerFactory.getLogger(Clones.class);
  private static final Pattern NAME = Pattern.compile("\\d+\\.\\p{XDigit}+");

  /** A clone's files as a tree whose origin is its base. */
  record Work(Tree tree, List<LeftOut> leftOut) {}

  private final Repository repository;

  Clones(Repository repository) {
    this.repository = repository;
  }

  /**
   * The turn's clone, which is made unless an earlier attempt did that.
   *
   * @param carries whether it starts with the last one's changes, if those still apply
   */
  Path open(Workplace workplace, int turn, String revision, boolean carries) {
    Path all = workplace.home().resolveSibling("brain");
    Path clone = all.resolve(turn + "." + revision);
    if (Files.isDirectory(clone)) {
      return clone;
    }
    try {
      List<Path> earlier = MoreFiles.listFiles(Files.createDirectories(all));
      Optional<Path> last =
          earlier.stream()
              .filter(it -> carries && NAME.matcher(name(it)).matches())
              .max(Comparator.comparingLong(it -> Long.parseLong(name(it).split("\\.", 2)[0])));
      Tree tree =
          last.flatMap(it -> carried(it, revision, workplace.projectName()))
              .orElseGet(() -> repository.tree(revision));
      Predicate<String> withheld = withheld(tree, workplace.projectName());
      List.copyOf(tree.nodes().keySet()).stream()
          .filter(withheld.and(path -> !RawPaths.name(path).equals(SkillProjects.FILE)))
          .forEach(path -> tree.put(path, null));
      for (String folder : TurnBrains.ANCHORED) {
        if (tree.get(folder) != null) {
          throw Failure.invalid(
              "invalid_brain",
              "The brain's " + folder + " must be a plain directory, or no role can have a clone.");
        }
      }
      repository.export(tree, clone, TurnBrains.ANCHORED);
      earlier.forEach(Clones::discard);
      return clone;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Work work(Path clone, @Nullable String project) {
    Tree tree = repository.tree(name(clone).split("\\.", 2)[1]);
    var capture = new Capture(repository, clone);
    Predicate<String> given = withheld(tree, project).negate();
    try {
      // Every file of a clone that is gone would be taken for deleted.
      if (!Files.isDirectory(clone)) {
        return new Work(tree, List.of());
      }
      List<SharedTree.Item> items =
          capture.list(List.of("")).stream().filter(item -> given.test(item.path())).toList();
      return new Work(tree, capture.into(tree, given, items));
    } catch (IOException e) {
      throw Failure.unavailable("clone_unreadable", "The clone of the brain cannot be read: " + e);
    }
  }

  /** It follows no link. What an agent made undeletable goes with its session. */
  static void discard(Path clone) {
    try {
      MoreFiles.deleteRecursively(Files.move(clone, clone.resolveSibling(Ids.next(".old"))));
    } catch (IOException e) {
      log.info("{} is not wholly removed: {}", clone, e.toString());
    }
  }

  /**
   * The hidden checks, and the skills that a stored tree gives only to other projects. A clone must
   * not hold them: a jail's covers are worked out from the files, which an agent can change there.
   */
  private Predicate<String> withheld(Tree tree, @Nullable String project) {
    List<String> folders = new ArrayList<>(List.of(Brain.EVALUATION + "/"));
    tree.stored()
        .forEach((path, node) -> {
          String folder = RawPaths.parent(path) + "/";
          if (path.equals(folder + SkillProjects.FILE)
              && (folder.matches("skills/[^/]+/") || tree.stored().containsKey(folder + "SKILL.md"))
              && !(project != null && names(node).contains(project))) {
            folders.add(folder);
          }
        });
    return path -> folders.stream().anyMatch((path + "/")::startsWith);
  }

  private Set<String> names(Node list) {
    return list.isFile()
        ? SkillProjects.parse(new String(repository.content(list), UTF_8))
        : Set.of();
  }

  private Optional<Tree> carried(Path clone, String revision, @Nullable String project) {
    try {
      Tree work = work(clone, project).tree();
      Tree base = new Tree(work.origin(), work.stored());
      return Optional.of(Merge.of(repository, base, work, revision, _ -> false));
    } catch (Failure e) {
      log.info("The changes in {} no longer apply: {}", clone, e.getMessage());
      return Optional.empty();
    }
  }

  private static String name(Path clone) {
    return String.valueOf(clone.getFileName());
  }
}
