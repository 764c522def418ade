package dev.reeve.agent.workspace;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.google.common.io.MoreFiles;
import com.google.common.primitives.Bytes;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.git.Git;
import dev.reeve.record.session.SessionId;
import dev.reeve.resource.project.Project;
import dev.reeve.resource.project.Workplace;
import dev.reeve.resource.snapshot.DurableFiles;
import dev.reeve.resource.snapshot.SharedTree;
import dev.reeve.sandbox.Mount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives a session a checkout and a branch of its own. A linked worktree would let it write to the
 * project's refs and objects, so it gets a private repository instead. That borrows its objects
 * from a read-only mirror, and Reeve copies its commits to the project.
 */
public final class Worktrees {
  private static final String DESCRIBE =
      """
      top=$(git rev-parse --show-toplevel 2>/dev/null) && [[ $top -ef . ]] ||
        refuse "It is not the root of a git repository. Use the root as the project, or run git init."
      git rev-parse --quiet --verify 'HEAD^{commit}' ||
        refuse "It has no commit to start from. Make one first."
      echo "$(git branch --show-current)"
      git config --default '' user.name | head -n 1
      git config --default '' user.email | head -n 1
      git for-each-ref --format='%(refname:lstrip=2)' refs/heads
      """;

  /** An agent that starts a branch of its own still means that work to be the session's. */
  private static final String EXPORT =
      """
      read -r branch; read -r base
      ref=$(git symbolic-ref --quiet HEAD) && ! git merge-base --is-ancestor "$ref" "refs/heads/$branch" 2>/dev/null ||
        ref=refs/heads/$branch
      tip=$(git rev-parse --verify "$ref^{commit}")
      echo "$tip"
      printf '%s\\n^%s\\n' "$tip" "$base" | git pack-objects --quiet --revs --stdout
      """;

  /** Snapshots know Reeve's writes by the message in the branch's log. */
  private static final String IMPORT =
      """
      read -r branch; read -r last; read -r tip; read -r when
      ref=refs/heads/$branch
      while read -r key; do setting "${key%.command}.enabled" false; done \
        < <(git config --name-only --get-regexp '^hook\\..*\\.command$')
      now=$(git rev-parse --quiet --verify "$ref") || now=
      [[ $now != "$tip" ]] || exit 0
      [[ -z $now || $when == always ]] || exit 0
      [[ $last == "$tip" ]] && git rev-list --quiet --objects "$tip" --not --branches 2>/dev/null ||
        git unpack-objects -q --strict
      git rev-list --quiet --objects "$tip" --not --branches
      [[ -z $(git for-each-ref --format='%(worktreepath)' "$ref") ]] ||
        refuse "It is checked out. Switch to another branch."
      [[ -z $now || $now == "$last" ]] || git merge-base --is-ancestor "$now" "$tip" ||
        refuse "It has commits that are not the session's. Rename it."
      git update-ref --no-deref --create-reflog -m reeve "$ref" "$tip" "$now"
      """;

  private static final String HAS_COMMIT =
      "read -r id; git rev-parse --quiet --verify \"$id^{commit}\" || true";

  /**
   * Beside a worktree that is yet to be made, the files that it will have in place of its commit's.
   */
  static final String SEED = "workspace.seed";

  public static final String BRANCH_FILE = "branch.json";

  private static final String MIRROR = "origin.git";

  private record Head(
      String commit, String branch, String author, String email, Set<String> branches) {}

  private final JailedGit jailed;
  private final List<Path> userSettings;

  /** {@code userSettings} are the user's global git configuration files, the strongest last. */
  public Worktrees(JailedGit jailed, List<Path> userSettings) {
    this.jailed = jailed;
    this.userSettings = userSettings;
  }

  /** Throws, with the fix, unless the project can have a worktree. */
  public void check(Project project) throws InterruptedException {
    var _ = describe(Path.of(project.path()));
  }

  /** Empty for a session without a worktree, and before its first turn. */
  public Optional<Branch> branch(Workplace workplace) {
    return DurableFiles.read(branchFile(workplace), Branch.class);
  }

  /**
   * Copies the session's commits into the project's repository, and moves its branch there.
   *
   * @return the branch at the session's latest commit
   * @throws Failure if the user has checked the branch out or added to it
   */
  public Branch publish(Workplace workplace) throws InterruptedException {
    Branch branch = branch(workplace).orElseThrow();
    try {
      byte[] exported =
          jailed.run(
              workplace.workspace(),
              mounts(workplace),
              EXPORT,
              List.of(branch.name(), branch.baseCommit()),
              new byte[0]);
      int lineEnd = Bytes.indexOf(exported, (byte) '\n');
      String tip = new String(exported, 0, lineEnd, UTF_8);
      boolean moved = !tip.equals(branch.commit());
      byte[] pack = Arrays.copyOfRange(exported, lineEnd + 1, exported.length);
      move(workplace, branch, tip, pack, moved ? "always" : "missing");
      if (moved) {
        DurableFiles.write(branchFile(workplace), branch.at(tip));
      }
      return branch.at(tip);
    } catch (Failure e) {
      throw Failure.conflict(
          "branch_not_updated",
          "The branch %s was not updated, and the session's commits stay in %s. %s"
              .formatted(branch.name(), workplace.workspace(), e.getMessage()));
    }
  }

  /**
   * The branch of a fork of this workplace: at that commit if the project has it, or else where its
   * origin began.
   */
  Branch forkBranch(Workplace origin, SessionId fork, @Nullable String commit)
      throws InterruptedException {
    Head head = describe(project(origin));
    Optional<Branch> own = branch(origin);
    boolean known = commit != null && hasCommit(project(origin), commit);
    String start = commit != null && known ? commit : own.map(Branch::commit).orElse(head.commit());
    return new Branch(
        Branch.unusedName(fork.value(), head.branches()),
        own.map(Branch::baseCommit).orElse(start),
        own.isPresent() ? own.get().baseBranch() : head.branch().isEmpty() ? null : head.branch(),
        start);
  }

  /** Whether the project is a repository that has this commit. */
  public boolean has(Project project, String commit) throws InterruptedException {
    return hasCommit(Path.of(project.path()), commit);
  }

  private boolean hasCommit(Path project, String commit) throws InterruptedException {
    return jailed.run(project, List.of(), HAS_COMMIT, List.of(commit), new byte[0]).length > 0;
  }

  /** Gives the worktree in a folder that came from another host a mirror of this host's. */
  public void relink(Project project, Path folder) throws IOException {
    Path repository = folder.resolve("workspace/.git");
    if (Files.isDirectory(repository, NOFOLLOW_LINKS)) {
      Path mirror = folder.toRealPath().resolve(MIRROR);
      cloneBare(Path.of(project.path()), mirror);
      new SharedTree(repository)
          .write("objects/info/alternates", (mirror + "/objects\n").getBytes(UTF_8));
    }
  }

  private void cloneBare(Path project, Path mirror) {
    new Git(jailed.program(), Objects.requireNonNull(mirror.getParent()))
        .run("clone", "-q", "--bare", "--template=", "--", project.toString(), mirror.toString());
  }

  /** What git needs in a jail of this workplace. */
  public List<Mount> mounts(Workplace workplace) {
    return workplace.isWorktree() && Files.isDirectory(mirror(workplace))
        ? List.of(Mount.readOnly(mirror(workplace)))
        : List.of();
  }

  /** Empty if the worktree was there already. A crash at any point leaves it to be made again. */
  public Optional<Branch> createIfMissing(Workplace workplace) throws InterruptedException {
    if (Files.exists(workplace.workspace().resolve(".git"), NOFOLLOW_LINKS)) {
      return Optional.empty();
    }
    Head head = describe(project(workplace));
    Branch branch = branch(workplace).orElseGet(() -> newBranch(workplace, head));
    DurableFiles.write(branchFile(workplace), branch);
    try {
      move(workplace, branch, branch.commit(), new byte[0], "always");
      checkOut(workplace, branch, head);
    } catch (IOException | Failure e) {
      throw Failure.unavailable(
          "worktree_failed", "The session's worktree could not be made: " + e.getMessage());
    }
    return Optional.of(branch);
  }

  private static Branch newBranch(Workplace workplace, Head head) {
    String session = SessionId.ofOwner(workplace.owner()).orElseThrow().value();
    return new Branch(
        Branch.unusedName(session, head.branches()),
        head.commit(),
        head.branch().isEmpty() ? null : head.branch(),
        head.commit());
  }

  /**
   * A local clone runs nothing of its source's, refuses links in it, and hard-links its objects.
   */
  private void checkOut(Workplace workplace, Branch branch, Head head) throws IOException {
    Path draft = workplace.workspace().resolveSibling("workspace.draft");
    Path mirror = mirror(workplace);
    for (Path leftover : List.of(draft, mirror)) {
      if (Files.exists(leftover)) {
        MoreFiles.deleteRecursively(leftover, ALLOW_INSECURE);
      }
    }
    Path project = project(workplace);
    var own = new Git(jailed.program(), Objects.requireNonNull(draft.getParent()));
    cloneBare(project, mirror);
    // The jail knows the mirror by its real path, and the project not at all.
    own.run(
        "clone", "-q", "--shared", "-n", "--template=", "--", mirror.toRealPath() + "", draft + "");
    var git = new Git(jailed.program(), draft);
    git.run("checkout", "-q", "--no-track", "-B", branch.name(), branch.commit());
    git.run("config", "--", "user.name", identity(project, head.author(), "user.name", "Reeve"));
    git.run(
        "config",
        "--",
        "user.email",
        identity(project, head.email(), "user.email", "reeve@localhost"));
    PackageSettings.copy(project, draft);
    Path seed = workplace.workspace().resolveSibling(SEED);
    if (Files.isDirectory(seed)) {
      if (Files.exists(seed.resolve(".git"))) {
        MoreFiles.deleteRecursively(seed.resolve(".git"), ALLOW_INSECURE);
      }
      Files.move(draft.resolve(".git"), seed.resolve(".git"), ATOMIC_MOVE);
      MoreFiles.deleteRecursively(draft, ALLOW_INSECURE);
    }
    Files.move(Files.isDirectory(seed) ? seed : draft, workplace.workspace(), ATOMIC_MOVE);
  }

  private String identity(Path project, String local, String key, String fallback) {
    var git = new Git(jailed.program(), project);
    String value = local;
    for (Path file : userSettings.reversed()) {
      if (value.isEmpty() && Files.isRegularFile(file)) {
        value = git.run("config", "--file=" + file, "--includes", "--default=", key).strip();
      }
    }
    return value.isEmpty() ? fallback : value;
  }

  private void move(Workplace workplace, Branch branch, String tip, byte[] pack, String when)
      throws InterruptedException {
    var _ =
        jailed.run(
            project(workplace),
            List.of(),
            IMPORT,
            List.of(branch.name(), branch.commit(), tip, when),
            pack);
  }

  private Head describe(Path project) throws InterruptedException {
    try {
      List<String> lines = jailed.lines(project, DESCRIBE);
      return new Head(
          lines.get(0),
          lines.get(1),
          lines.get(2),
          lines.get(3),
          Set.copyOf(lines.subList(4, lines.size())));
    } catch (Failure e) {
      throw e.kind() == Failure.Kind.CONFLICT
          ? Failure.invalid("no_repository", project + " cannot have a worktree. " + e.getMessage())
          : e;
    }
  }

  private static Path project(Workplace workplace) {
    return Path.of(Objects.requireNonNull(workplace.project()).path());
  }

  private static Path mirror(Workplace workplace) {
    return workplace.workspace().resolveSibling(MIRROR);
  }

  private static Path branchFile(Workplace workplace) {
    return (workplace.isWorktree() ? workplace.workspace() : workplace.home())
        .resolveSibling(BRANCH_FILE);
  }
}
