package dev.reeve.resource.revision;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.lease.Lease;
import dev.reeve.base.lease.Leases;
import dev.reeve.base.redis.Bus;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.brain.Surface;
import dev.reeve.resource.forge.Remote;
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
  private final Exchange exchange;
  private final LastRound lastRound;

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
    exchange = new Exchange(repository, surface, upstream, checkout);
    lastRound = new LastRound(repository);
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

  /** The same for a host whose checkout no other host's round would bring up to date. */
  public void sweepInTurn() throws InterruptedException {
    if (head().isPresent() && !isAtRest()) {
      var _ = now();
    }
  }

  public Optional<String> head() {
    return repository.head();
  }

  /** Runs a round, after the one that is under way. */
  public Status now() throws InterruptedException {
    try (var _ = leases.acquire(LEASE)) {
      return round();
    }
  }

  public Status status() {
    Optional<Status> last = lastRound.read();
    return new Status(
        repository.head().orElse(null),
        last.map(Status::branch).orElse(null),
        last.map(Status::remote).orElse(null),
        surface.entries(),
        last.map(Status::problem).orElse(null),
        last.map(Status::leftOut).orElse(List.of()));
  }

  /** Writes a file off the surface for the operator, and commits it without any other edit. */
  public void write(Path file, String text, String message) throws InterruptedException {
    try (var _ = leases.acquire(LEASE)) {
      var _ = locked(branch -> checkout.write(branch, file, text, message));
    }
  }

  /** Between two rounds, so that it starts from all that is known and its result is taken in. */
  <T> T exclusively(Exclusive<T> work) throws InterruptedException {
    try (var _ = leases.acquire(LEASE)) {
      var _ = round();
      T result = locked(work);
      var _ = round();
      return result;
    }
  }

  private <T> T locked(Exclusive<T> work) throws InterruptedException {
    lock.lockInterruptibly();
    try {
      return work.on(checkout.open());
    } catch (IOException e) {
      throw Failure.unavailable("brain_unwritable", "The brain could not be changed: " + e);
    } finally {
      lock.unlock();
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
      String open = checkout.open();
      branch = open;
      commit(open, leftOut);
      Optional<Remote> remote = upstream.remote();
      if (remote.isPresent()) {
        address = remote.get().address();
        exchange.with(remote.get(), open, () -> commit(open, leftOut));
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
    } else if (settled && !keepsSwaps && leftOut.isEmpty() && !upstream.mayExist()) {
      atRest = List.of(tree.origin(), items);
    }
  }

  private Status report(Status status) {
    Optional<Status> last = lastRound.read();
    if (!last.equals(Optional.of(status))) {
      lastRound.write(status);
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
}
