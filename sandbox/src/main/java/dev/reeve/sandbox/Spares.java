package dev.reeve.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Builds the next jail while the last one runs, since mounting is most of what a short command
 * costs. A spare runs nothing until it is released, and serves one command like any other jail.
 */
final class Spares implements Closeable {
  /** Starts to build a jail, and does not wait for it. */
  interface Spawner {
    Supervised spawn() throws IOException;
  }

  /** All that decides how a jail is built, besides the files that it mounts. */
  private record Order(String owner, List<String> options, List<MountCheck.Line> hostMounts) {}

  /**
   * The spares of one order, oldest first. Each holds a place of the room, even one that failed.
   */
  private static final class Series {
    final Order order;
    final Queue<CompletableFuture<@Nullable Supervised>> spares = new ArrayDeque<>();
    int wanted = 1;

    Series(Order order) {
      this.order = order;
    }
  }

  /** Each is two processes, a thread and three pipes, and a worker may have thousands of turns. */
  static final int MOST = 128;

  /**
   * One build takes longer than a short command, so calls that follow at once need two under way.
   */
  private static final int IN_A_RUSH = 2;

  private final Map<List<String>, Series> byCommand = new HashMap<>();
  private final Semaphore room;
  private boolean closed;

  /** The room is shared by all turns. */
  Spares(Semaphore room) {
    this.room = room;
  }

  /**
   * A jail that stands as a new one would, if there is one. Only an order that is repeated gets a
   * spare, so a turn with one call builds nothing in vain.
   */
  Optional<Supervised> take(JailSpec spec, List<String> options, MountTable table, Spawner spawner)
      throws InterruptedException {
    var order = new Order(spec.owner(), options, table.broughtAlong());
    CompletableFuture<@Nullable Supervised> next = renew(spec.command(), order, spawner);
    Supervised spare = next == null ? null : next.join();
    if (spare == null) {
      return Optional.empty();
    }
    boolean fits = false;
    try {
      spare.awaitSetUp();
      fits = table.standsIn(spare.init(), spare.mounts());
    } catch (IOException | SandboxException _) {
      // It was reaped, or a command moved something under it. A new jail tells of what lasts.
    } finally {
      if (!fits) {
        spare.close();
      }
    }
    return fits ? Optional.of(spare) : Optional.empty();
  }

  /** Gives the oldest spare of this order, and has others built in its place. */
  private synchronized @Nullable CompletableFuture<@Nullable Supervised> renew(
      List<String> command, Order order, Spawner spawner) {
    if (closed) {
      return null;
    }
    Series series = byCommand.get(command);
    if (series == null || !series.order.equals(order)) {
      if (series != null) {
        discard(series);
      }
      byCommand.put(command, new Series(order));
      return null;
    }
    CompletableFuture<@Nullable Supervised> oldest = series.spares.poll();
    if (oldest != null) {
      room.release();
      if (isBeingBuilt(oldest)) {
        series.wanted = IN_A_RUSH;
      }
    }
    while (series.spares.size() < series.wanted && room.tryAcquire()) {
      series.spares.add(CompletableFuture.supplyAsync(() -> attempt(spawner), Threads.PIPES));
    }
    return oldest;
  }

  private static boolean isBeingBuilt(CompletableFuture<@Nullable Supervised> spawn) {
    Supervised spare = spawn.getNow(null);
    return spare == null ? !spawn.isDone() : !spare.hasReported();
  }

  private void discard(Series series) {
    room.release(series.spares.size());
    for (CompletableFuture<@Nullable Supervised> spawn : series.spares) {
      Supervised spare = spawn.join();
      if (spare != null) {
        spare.close();
      }
    }
  }

  private static @Nullable Supervised attempt(Spawner spawner) {
    try {
      return spawner.spawn();
    } catch (IOException _) {
      // The next call builds its own, and reports the cause.
      return null;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    byCommand.values().forEach(this::discard);
    byCommand.clear();
  }
}
