package dev.reeve.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  /** It holds one place of the room if it has a spare, even one that failed. */
  private record Slot(Order order, @Nullable CompletableFuture<@Nullable Supervised> spare) {
    @Nullable Supervised awaitSpawn() {
      return spare == null ? null : spare.join();
    }
  }

  /** Each is two processes, a thread and three pipes, and a worker may have thousands of turns. */
  static final int MOST = 128;

  private final Map<List<String>, Slot> byCommand = new HashMap<>();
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
    Slot last = renew(spec.command(), order, spawner);
    Supervised spare = last == null ? null : last.awaitSpawn();
    if (last == null || spare == null) {
      return Optional.empty();
    }
    boolean fits = false;
    try {
      if (last.order().equals(order)) {
        spare.awaitSetUp();
        fits = table.standsIn(spare.init(), spare.mounts());
      }
    } catch (IOException | SandboxException _) {
      // It was reaped, or a command moved something under it. A new jail tells of what lasts.
    } finally {
      if (!fits) {
        spare.close();
      }
    }
    return fits ? Optional.of(spare) : Optional.empty();
  }

  private synchronized @Nullable Slot renew(List<String> command, Order order, Spawner spawner) {
    if (closed) {
      return null;
    }
    Slot last = byCommand.get(command);
    if (last != null) {
      vacate(last);
    }
    boolean wanted = last != null && last.order().equals(order);
    byCommand.put(
        command,
        new Slot(
            order,
            wanted && room.tryAcquire()
                ? CompletableFuture.supplyAsync(() -> attempt(spawner), Threads.PIPES)
                : null));
    return last;
  }

  private void vacate(Slot slot) {
    if (slot.spare() != null) {
      room.release();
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
    for (Slot slot : byCommand.values()) {
      vacate(slot);
      Supervised spare = slot.awaitSpawn();
      if (spare != null) {
        spare.close();
      }
    }
    byCommand.clear();
  }
}
