package dev.reeve.resource.forge;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a repository's branches are published: its remote, or itself if it has none. */
public final class Remote {
  private static final String HEADS = "refs/heads/";
  private static final Duration LISTING = Duration.ofMinutes(1);
  private static final Duration TRANSFER = Duration.ofMinutes(15);

  /** Nothing that the user's repository names may run when it takes a branch. */
  private static final String INERT_RECEIVER =
      "--receive-pack=git -c core.hooksPath=/dev/null -c core.fsmonitor=false"
          + " -c core.alternateRefsCommand=true -c receive.autogc=false"
          + " -c receive.updateServerInfo=false -c receive.denyCurrentBranch=refuse receive-pack";

  /** The tips of branches by name, and the name of the default branch. */
  public record Branches(Map<String, String> tips, @Nullable String main) {}

  private final GitAccess access;
  private final Mirror mirror;
  private final RemoteUrl url;
  private final @Nullable Path ownRepository;

  Remote(GitAccess access, Mirror mirror, RemoteUrl url, @Nullable Path ownRepository) {
    this.access = access;
    this.mirror = mirror;
    this.url = url;
    this.ownRepository = ownRepository;
  }

  /** Without credentials. */
  public String address() {
    return url.toString();
  }

  public boolean isTheRepositoryItself() {
    return ownRepository != null;
  }

  public Mirror mirror() {
    return mirror;
  }

  /** Those of the named branches that exist, and the default one. */
  public Branches branches(List<String> names) throws InterruptedException {
    List<String> arguments = new ArrayList<>(List.of("ls-remote", "--symref", "remote", "HEAD"));
    names.forEach(name -> arguments.add(HEADS + name));
    Map<String, String> tips = new HashMap<>();
    String main = null;
    for (String line : run(LISTING, arguments.toArray(String[]::new)).lines().toList()) {
      String[] fields = line.split("\t", 2);
      if (line.startsWith("ref: " + HEADS) && line.endsWith("\tHEAD")) {
        main = fields[0].substring(("ref: " + HEADS).length());
      } else if (line.endsWith("\tHEAD") && main != null) {
        tips.put(main, fields[0]);
      } else if (line.matches("\\p{XDigit}+\t" + HEADS + ".+")) {
        tips.put(fields[1].substring(HEADS.length()), fields[0]);
      }
    }
    return new Branches(tips, main);
  }

  /** Brings a branch into the mirror unless the tip that was listed is there, and gives its tip. */
  public String fetch(String branch, String listedTip) throws InterruptedException {
    String name = "fetched/" + listedTip;
    if (mirror.find(name).isEmpty()) {
      String refspec = "+" + HEADS + branch + ":refs/" + name;
      run(TRANSFER, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "remote", refspec);
    }
    return mirror.find(name).orElseThrow().commit();
  }

  /**
   * Makes the branch point at a commit of the mirror. The only work that it ever replaces is what
   * Reeve itself last pushed there.
   */
  public void push(String commit, String branch, Branches listed) throws InterruptedException {
    String record = "pushed/" + Digests.of(address() + "\n" + branch);
    String tip = listed.tips().getOrDefault(branch, "");
    boolean isOurs = mirror.find(record).filter(last -> last.commit().equals(tip)).isPresent();
    if (!tip.isEmpty() && !isOurs && !mirror.isAncestor(tip, commit)) {
      throw Failure.conflict(
          "branch_taken",
          "The branch %s at %s has commits that Reeve did not push, so nothing was pushed. The user must merge them into this work, or delete that branch."
              .formatted(branch, address()));
    }
    if (!tip.equals(commit)) {
      List<String> push = new ArrayList<>(List.of("push", "--quiet", "--no-verify"));
      if (ownRepository != null) {
        refuseLinks(ownRepository.resolve(".git"));
        push.add(INERT_RECEIVER);
      }
      push.add("--force-with-lease=" + HEADS + branch + ":" + tip);
      push.addAll(List.of("remote", commit + ":" + HEADS + branch));
      run(TRANSFER, push.toArray(String[]::new));
    }
    mirror.keep(record, commit);
  }

  RemoteUrl url() {
    return url;
  }

  GitAccess access() {
    return access;
  }

  /** git would write through a link that an agent has left where branches and objects go. */
  private static void refuseLinks(Path gitDirectory) {
    for (String name : List.of("objects", "refs", "logs", "reftable", "packed-refs")) {
      Path root = gitDirectory.resolve(name);
      if (!Files.isSymbolicLink(root) && !Files.exists(root)) {
        continue;
      }
      try (Stream<Path> paths = Files.walk(root, name.equals("objects") ? 1 : Integer.MAX_VALUE)) {
        Optional<Path> link = paths.filter(Files::isSymbolicLink).findFirst();
        if (link.isPresent()) {
          throw Failure.conflict(
              "linked_repository", link.get() + " is a symbolic link, so no branch was made.");
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private String run(Duration timeout, String... arguments) throws InterruptedException {
    Program.Exit exit = access.git(url, timeout).run(arguments);
    if (!exit.succeeded()) {
      throw Failure.unavailable(
          "remote_failed",
          "git %s failed for %s. It runs outside the jail with the user's own access and cannot prompt, so only the user can mend this. git said:\n%s"
              .formatted(arguments[0], address(), url.redact(exit.err())));
    }
    return exit.out();
  }
}
