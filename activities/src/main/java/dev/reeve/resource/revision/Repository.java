package dev.reeve.resource.revision;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.reeve.base.blob.WholeDirectory;
import dev.reeve.base.db.Ids;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.git.Git;
import dev.reeve.base.git.Head;
import dev.reeve.resource.brain.Surface;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The brain's objects and refs. git is given an empty work tree, so it never opens a path that an
 * agent can write, nor takes attributes or a nested repository from one.
 */
public final class Repository {
  /** The brains of a cluster's other hosts. */
  public interface Peers {
    Peers NONE = new Peers() {};

    default void offer(Supplier<Git> git, String commit) {}

    default void takeIn(Supplier<Git> git) {}
  }

  private final Peers peers;
  private final Path program;
  private final Path checkout;
  private final Supplier<Path> gitDirectory = Suppliers.memoize(this::locate);
  private final Supplier<Git> git = Suppliers.memoize(this::open);

  /** Starts no process. */
  public Repository(Path program, Path checkout) {
    this(program, checkout, Peers.NONE);
  }

  public Repository(Path program, Path checkout, Peers peers) {
    this.peers = peers;
    this.program = program;
    this.checkout = checkout;
  }

  /** Empty if the brain has no commit. Usually this starts no process either. */
  public Optional<String> head() {
    return Head.of(checkout)
        .or(() -> Files.exists(checkout.resolve(".git")) ? resolve("HEAD") : Optional.empty());
  }

  String requireHead() {
    return head().orElseThrow(() -> Failure.conflict("no_revision", checkout + " has no commit."));
  }

  Path checkout() {
    return checkout;
  }

  Path gitDirectory() {
    return gitDirectory.get();
  }

  /** A directory of Reeve's own, on the checkout's file system, which no jail shows. */
  Path own(String name) {
    try {
      return Files.createDirectories(gitDirectory().resolve("reeve").resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes sure that every host can read the commit, and returns it. */
  String share(String commit) {
    peers.offer(git, commit);
    return commit;
  }

  Git git() {
    peers.takeIn(git);
    return git.get();
  }

  Optional<String> resolve(String name) {
    return git().ask("rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}");
  }

  boolean isAncestor(String older, String newer) {
    return git().ask("merge-base", "--is-ancestor", older, newer).isPresent();
  }

  /**
   * The latest of the commits that these options of rev-list name to change more than the surface.
   */
  Optional<String> latestOff(Surface surface, String... commits) {
    List<String> search = new ArrayList<>(List.of("rev-list", "-1"));
    search.addAll(List.of(commits));
    search.addAll(List.of("--", "."));
    surface.entries().forEach(entry -> search.add(":(exclude,literal)" + entry));
    return git().ask(search.toArray(String[]::new)).filter(commit -> !commit.isEmpty());
  }

  Tree tree(String commit) {
    Map<String, Node> nodes = new HashMap<>();
    for (String line : fields(git().run("ls-tree", "-r", "-z", "--full-tree", commit))) {
      String[] parts = line.split("[ \t]", 4);
      nodes.put(parts[3], new Node(parts[0], parts[2]));
    }
    return new Tree(commit, nodes);
  }

  byte[] content(Node node) {
    return git().feed(new byte[0], "cat-file", "blob", node.id()).checked();
  }

  void store(List<byte[]> blobs) {
    var stream = new ByteArrayOutputStream();
    for (byte[] blob : blobs) {
      stream.writeBytes(("blob\ndata " + blob.length + "\n").getBytes(UTF_8));
      stream.writeBytes(blob);
    }
    if (!blobs.isEmpty()) {
      var _ = git().feed(stream.toByteArray(), "fast-import", "--quiet").checked();
    }
  }

  /** Stores the tree with its changes, and returns its id. */
  String write(Tree tree) {
    return withIndex(scratch -> {
      scratch.run("read-tree", tree.origin());
      stage(scratch, tree, tree.changed());
      return scratch.run("write-tree").strip();
    });
  }

  /** Moves no ref. */
  String commit(Tree tree, String message, String... parents) {
    List<String> command = new ArrayList<>(List.of("commit-tree", write(tree)));
    Stream.of(parents).forEach(parent -> command.addAll(List.of("-p", parent)));
    byte[] said = (message.replace("\0", "") + "\n").getBytes(UTF_8);
    return new String(git().feed(said, command.toArray(String[]::new)).checked(), UTF_8).strip();
  }

  /** Makes these paths of an index what they are in the tree, and leaves its others alone. */
  static void stage(Git git, Tree tree, List<String> paths) {
    var removals = new StringBuilder();
    var additions = new StringBuilder();
    for (String path : paths) {
      Node node = tree.get(path);
      if (node == null) {
        removals.append("0 ").append(tree.origin()).append('\t').append(path).append('\0');
      } else {
        additions.append(node.mode()).append(' ').append(node.id()).append('\t' + path + '\0');
      }
    }
    byte[] lines = removals.append(additions).toString().getBytes(UTF_8);
    var _ = git.feed(lines, "update-index", "-z", "--index-info").checked();
  }

  /**
   * Creates a directory with a tree's exact bytes and these folders, in one step, unless a rival
   * does so first.
   */
  void export(Tree tree, Path directory, List<String> folders) {
    String id = write(tree);
    try {
      var _ =
          WholeDirectory.ensure(
              directory,
              draft -> {
                var plain =
                    Map.of(
                        "GIT_WORK_TREE", draft.toString(),
                        "GIT_ATTR_SOURCE", hash(tree.origin(), "tree", new byte[0]));
                var _ =
                    withIndex(scratch ->
                        scratch
                            .with(plain)
                            .run("read-tree", "--reset", "-u", "--no-sparse-checkout", id));
                for (String folder : folders) {
                  Files.createDirectories(draft.resolve(folder));
                }
              });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The id that git gives an object, by the hash function that made {@code anyId}. */
  @SuppressWarnings("deprecation") // The choice of SHA-1 is git's.
  static String hash(String anyId, String type, byte[] content) {
    HashFunction function = anyId.length() == 64 ? Hashing.sha256() : Hashing.sha1();
    return function
        .newHasher()
        .putString(type + " " + content.length + "\0", UTF_8)
        .putBytes(content)
        .hash()
        .toString();
  }

  /** What git printed under {@code -z}. */
  static List<String> fields(String output) {
    return Splitter.on('\0').omitEmptyStrings().splitToList(output);
  }

  private <T> T withIndex(Function<Git, T> work) {
    Path index = own("indexes").resolve(Ids.next("index"));
    try {
      return work.apply(git().with(Map.of("GIT_INDEX_FILE", index.toString())));
    } finally {
      var _ = index.toFile().delete();
    }
  }

  private Path locate() {
    Path usual = checkout.resolve(".git");
    return Files.isDirectory(usual)
        ? usual
        : Path.of(
            new Git(program, checkout)
                .run("--git-dir=.git", "rev-parse", "--absolute-git-dir")
                .strip());
  }

  private Git open() {
    Path empty = own("empty");
    return new Git(program, empty)
        .with(Map.of("GIT_DIR", gitDirectory().toString(), "GIT_WORK_TREE", empty.toString()));
  }
}
