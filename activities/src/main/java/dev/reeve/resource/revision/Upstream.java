package dev.reeve.resource.revision;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.resource.forge.Forge;
import dev.reeve.resource.forge.Forges;
import dev.reeve.resource.forge.Remote;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The brain's remote, reached with the user's own access through a mirror of Reeve's. */
public final class Upstream {
  /**
   * A branch of the remote, whose commits the brain's repository now has.
   *
   * @param commit null if there is no such branch
   */
  record Tip(@Nullable String commit, Remote.Branches listed) {}

  private final Repository repository;
  private final Forges forges;
  private final Path mirrors;

  public Upstream(Repository repository, Forges forges, Path mirrors) {
    this.repository = repository;
    this.forges = forges;
    this.mirrors = mirrors;
  }

  /** A brain without one costs no process. */
  Optional<Remote> remote() throws InterruptedException {
    return mayExist()
        ? Optional.of(orItself()).filter(it -> !it.isTheRepositoryItself())
        : Optional.empty();
  }

  boolean mayExist() {
    try {
      byte[] settings = Files.readAllBytes(repository.gitDirectory().resolve("config"));
      return new String(settings, UTF_8).toLowerCase(Locale.ROOT).contains("[remote");
    } catch (IOException _) {
      return true;
    }
  }

  Remote orItself() throws InterruptedException {
    return forges.remote(repository.checkout(), mirrors, repository.requireHead());
  }

  Forge forge(Remote remote) throws InterruptedException {
    return forges.of(remote);
  }

  /** Lists {@code other} too, for a push. */
  Tip fetch(Remote remote, String branch, String other) throws InterruptedException {
    Remote.Branches listed = remote.branches(List.of(branch, other));
    String tip = listed.tips().get(branch);
    if (tip == null || isWhole(tip)) {
      return new Tip(tip, listed);
    }
    String fetched = remote.fetch(branch, tip);
    remote.mirror().keep("reeve/incoming", fetched);
    remote.mirror().drop("fetched/" + tip);
    repository
        .git()
        .run(
            "fetch",
            "--quiet",
            "--no-tags",
            "--no-write-fetch-head",
            "--no-recurse-submodules",
            remote.mirror().directory().toString(),
            "+refs/reeve/incoming:refs/reeve/incoming");
    return new Tip(fetched, listed);
  }

  /**
   * A fetch that was killed can leave a commit without its files. One that a ref holds has them.
   */
  private boolean isWhole(String commit) {
    String head = repository.requireHead();
    return commit.equals(head)
        || (repository.resolve(commit).isPresent()
            && (repository.isAncestor(commit, head)
                || repository.resolve("refs/reeve/incoming").equals(Optional.of(commit))));
  }

  void push(Remote remote, String commit, String branch, Tip tip) throws InterruptedException {
    copyToMirror(remote, commit, "outgoing");
    remote.push(commit, branch, tip.listed());
  }

  void copyToMirror(Remote remote, String commit, String name) {
    String mirror = remote.mirror().directory().toString();
    repository
        .git()
        .run(
            "push",
            "--quiet",
            "--no-follow-tags",
            "--no-signed",
            mirror,
            "+" + commit + ":refs/reeve/" + name);
  }
}
