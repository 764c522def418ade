package dev.reeve.resource.revision;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.lease.Lease;
import dev.reeve.base.lease.Leases;
import dev.reeve.base.redis.Bus;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.brain.Surface;
import dev.reeve.resource.forge.Remote;
import dev.reeve.resource.snapshot.DurableFiles;
import dev.reeve.resource.snapshot.SharedTree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits the push surface, takes in the remote's commits, and pushes. One round runs at a time in
 * a deployment, and one that fails or is killed leaves every write on disk for the next.
 */
public final class Sync {
  private static final Logger log = LoggerFactory.getLogger(Sync.class);
  private static final String LEASE = "brain sync";
  private static final int PUSHES = 3;
  private static final int MOST_LISTED = 100;

  /**
   * How the last round went.
   *
   * @param remote without credentials
   * @param problem what keeps writes from being committed or pushed
   */
  public record Status(
      @Nullable String revision,
      @Nullable String branch,
      @Nullable String remote,
      List<String> pushSurface,
      @Nullable String problem,
      List<LeftOut> leftOut) {}

  /** Work on the checkout, which is on this branch. */
  interface Exclusive<T> {
    T on(String branch) throws IOException, InterruptedException;
  }

  private final Repository repository;
  private final Surface surface;
  private final Upstream upstream;
  private final Leases leases;
  private final Bus bus;
  private final Checkout checkout;
  private final Capture capture;

  /** A lease can lapse under a thread that is still at work. */
  private final Lock lock = new ReentrantLock();

  /** The head and the files of the last round, if that left nothing to do. */
  private volatile List<Object> atRest = List.of();

  public Sync(
      Repository repository,
      Surface surface,
      Upstream upstream,
      Writes journal,
      Leases leases,
      Bus bus) {
    this.repository = repository;
    this.surface = surface;
    this.upstream = upstream;
    this.leases = leases;
    this.bus = bus;
    checkout = new Checkout(repository, surface, journal);
    capture = new Capture(repository, repository.checkout());
  }

  /** Runs a round, unless one is under way or there is plainly nothing to do. */
  public void sweep() {
    if (repository.head().isEmpty() || isAtRest()) {
      return;
    }
    Optional<Lease> lease = leases.tryAcquire(LEASE);
    if (lease.isPresent()) {
      try (var _ = lease.get()) {
        var _ = round();
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Runs a round, after the one that is under way. */
  public Status now() throws InterruptedException {
    try (var _ = leases.acquire(LEASE)) {
      return round();
    }
  }

  public Status status() {
    Optional<Status> last = DurableFiles.read(statusFile(), Status.class);
    return new Status(
        repository.head().orElse(null),
        last.map(Status::branch).orElse(null),
        last.map(Status::remote).orElse(null),
        surface.entries(),
        last.map(Status::problem).orElse(null),
        last.map(Status::leftOut).orElse(List.of()));
  }

  /** Between two rounds, so that it starts from all that is known and its result is taken in. */
  <T> T exclusively(Exclusive<T> work) throws InterruptedException {
    try (var _ = leases.acquire(LEASE)) {
      var _ = round();
      lock.lockInterruptibly();
      try {
        T result = work.on(checkout.open());
        var _ = round();
        return result;
      } catch (IOException e) {
        throw Failure.unavailable("brain_unwritable", "The brain could not be changed: " + e);
      } finally {
        lock.unlock();
      }
    }
  }

  Checkout checkout() {
    return checkout;
  }

  private boolean isAtRest() {
    try {
      return !atRest.isEmpty()
          && !upstream.mayExist()
          && atRest.equals(List.of(repository.requireHead(), capture.list(surface.entries())));
    } catch (IOException | Failure _) {
      return false;
    }
  }

  private Status round() throws InterruptedException {
    String branch = null;
    String address = null;
    String problem = null;
    List<LeftOut> leftOut = new ArrayList<>();
    lock.lockInterruptibly();
    try {
      atRest = List.of();
      branch = checkout.open();
      commit(branch, leftOut);
      Optional<Remote> remote = upstream.remote();
      if (remote.isPresent()) {
        address = remote.get().address();
        exchange(remote.get(), branch, leftOut);
      }
    } catch (Failure e) {
      problem = e.getMessage();
    } catch (IOException | UncheckedIOException | InvalidPathException e) {
      problem = "The brain's files cannot be read or written: " + e;
    } finally {
      lock.unlock();
    }
    return report(
        new Status(
            repository.head().orElse(null),
            branch,
            address,
            surface.entries(),
            problem,
            leftOut.stream()
                .sorted(Comparator.comparing(LeftOut::path))
                .limit(MOST_LISTED)
                .toList()));
  }

  private void commit(String branch, List<LeftOut> leftOut) throws IOException {
    boolean keepsSwaps = checkout.tidy();
    surface.entries().forEach(surface::directory);
    Tree tree = repository.tree(repository.requireHead());
    List<SharedTree.Item> items = capture.list(surface.entries());
    boolean settled = items.stream().allMatch(Capture::isSettled);
    leftOut.clear();
    leftOut.addAll(capture.into(tree, surface::holds, items));
    if (!tree.changed().isEmpty()) {
      checkout.commit(branch, tree);
      repository.git().run("-c", "gc.autoDetach=false", "gc", "--auto", "--quiet");
    } else if (settled && !keepsSwaps && leftOut.isEmpty()) {
      atRest = List.of(tree.origin(), items);
    }
  }

  private void exchange(Remote remote, String branch, List<LeftOut> leftOut)
      throws IOException, InterruptedException {
    atRest = List.of();
    for (int attempt = 1; ; attempt++) {
      Upstream.Tip tip = upstream.fetch(remote, branch, branch);
      String theirs = tip.commit();
      if (theirs == null && !tip.listed().tips().isEmpty()) {
        throw Failure.conflict(
            "branch_missing",
            "%s has no branch %s. Push it once, or switch the brain to %s."
                .formatted(remote.address(), branch, tip.listed().main()));
      }
      if (theirs != null && !repository.isAncestor(theirs, repository.requireHead())) {
        // What was written during the fetch can then be merged line by line.
        commit(branch, leftOut);
        takeIn(branch, theirs);
      }
      String head = repository.requireHead();
      String outgoing = theirs == null ? head : outgoing(theirs, head);
      if (outgoing.equals(theirs)) {
        return;
      }
      try {
        upstream.push(remote, outgoing, branch, tip);
      } catch (Failure rejected) {
        if (attempt == PUSHES) {
          throw rejected;
        }
        continue;
      }
      if (!outgoing.equals(head)) {
        takeIn(branch, outgoing);
      }
      return;
    }
  }

  private void takeIn(String branch, String theirs) throws IOException {
    String head = repository.requireHead();
    String advice = " Run `git pull` in " + repository.checkout() + ", and merge by hand.";
    String base =
        repository
            .git()
            .ask("merge-base", head, theirs)
            .orElseThrow(() ->
                Failure.conflict(
                    "unrelated_history",
                    "The remote has no history in common with the brain. If it is the right one, run `git pull --no-rebase --allow-unrelated-histories` in "
                        + repository.checkout()
                        + "."));
    String target = theirs;
    if (!base.equals(head)) {
      try {
        Tree merged =
            Merge.of(
                repository, repository.tree(base), repository.tree(head), theirs, surface::holds);
        target = repository.commit(merged, "Merge the remote's " + branch, head, theirs);
      } catch (Failure e) {
        throw e.code().equals(Merge.CONFLICT)
            ? Failure.conflict(e.code(), e.getMessage() + advice)
            : e;
      }
    }
    checkout.advance(branch, head, target);
  }

  /** The head, unless that would publish commits of the operator's. Then the surface goes alone. */
  private String outgoing(String theirs, String head) {
    if (head.equals(theirs)) {
      return head;
    }
    Tree ours = repository.tree(head);
    Tree sent = repository.tree(theirs);
    List<String> paths = ours.differingFrom(sent);
    List<String> search =
        new ArrayList<>(
            List.of(
                "rev-list",
                "-1",
                "--no-merges",
                "--full-history",
                theirs + ".." + head,
                "--",
                "."));
    surface.entries().forEach(entry -> search.add(":(exclude,literal)" + entry));
    if (paths.stream().allMatch(surface::holds)
        && repository.git().run(search.toArray(String[]::new)).isBlank()) {
      return head;
    }
    paths.stream().filter(surface::holds).forEach(path -> sent.put(path, ours.get(path)));
    return sent.changed().isEmpty()
        ? theirs
        : repository.commit(sent, "Sync " + Checkout.listed(sent.changed()), theirs);
  }

  private Status report(Status status) {
    Optional<Status> last = DurableFiles.read(statusFile(), Status.class);
    if (!last.equals(Optional.of(status))) {
      DurableFiles.write(statusFile(), status);
      if (status.problem() != null
          && !last.map(Status::problem).equals(Optional.of(status.problem()))) {
        log.warn("The brain is not in sync, and will be tried again: {}", status.problem());
      }
      if (!status.leftOut().equals(last.map(Status::leftOut).orElse(List.of()))
          && !status.leftOut().isEmpty()) {
        log.warn(
            "Some files on the brain's push surface are not committed. See `reeve brain status`.");
      }
      if (status.revision() != null
          && !last.map(Status::revision).equals(Optional.of(status.revision()))) {
        bus.publish(Brain.SYNCED, status.revision());
      }
    }
    return status;
  }

  private Path statusFile() {
    return repository.own("state").resolve("status.json");
  }
}
