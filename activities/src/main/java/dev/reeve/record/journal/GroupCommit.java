package dev.reeve.record.journal;

import dev.reeve.base.db.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stores what all writers have appended in one statement, and so one disk flush. It runs as soon as
 * a writer waits, and otherwise after a short linger, so a quick step's result shares the next
 * step's commit.
 */
final class GroupCommit implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(GroupCommit.class);
  private static final Duration LINGER = Duration.ofMillis(5);

  private final Database database;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition work = lock.newCondition();
  private final Thread committer;
  private Map<JournalWriter, CompletableFuture<Boolean>> next = new LinkedHashMap<>();
  private boolean awaited;
  private boolean asleep;

  GroupCommit(Database database) {
    this.database = database;
    committer = Thread.ofPlatform().daemon().name("journal-commit").unstarted(this::commitForEver);
    committer.start();
  }

  /**
   * Puts the writer in the next group.
   *
   * @return whether that stored its events; if not, it was fenced, locked or unlucky
   */
  CompletableFuture<Boolean> enlist(JournalWriter writer, boolean awaiting) {
    lock.lock();
    try {
      awaited |= awaiting;
      if (awaiting || asleep) {
        work.signal();
      }
      return next.computeIfAbsent(writer, _ -> new CompletableFuture<>());
    } finally {
      lock.unlock();
    }
  }

  private void commitForEver() {
    try {
      while (true) {
        commit(takeGroup());
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private Map<JournalWriter, CompletableFuture<Boolean>> takeGroup() throws InterruptedException {
    lock.lock();
    try {
      // Lingering before sleeping spares a busy turn the cost of waking this thread twice a step.
      long linger = LINGER.toNanos();
      while (!awaited && (linger > 0 || next.isEmpty())) {
        if (linger > 0) {
          linger = work.awaitNanos(linger);
        } else {
          asleep = true;
          work.await();
          asleep = false;
          linger = LINGER.toNanos();
        }
      }
      var group = next;
      next = new LinkedHashMap<>();
      awaited = false;
      return group;
    } finally {
      lock.unlock();
    }
  }

  private void commit(Map<JournalWriter, CompletableFuture<Boolean>> group) {
    List<JournalWriter> writers = List.copyOf(group.keySet());
    List<Batch> batches = writers.stream().map(JournalWriter::unstored).toList();
    long began = System.nanoTime();
    var stored = new BitSet();
    try (Connection connection = database.connection()) {
      stored = FencedInsert.SKIPPING_LOCKED.write(connection, batches);
    } catch (SQLException | RuntimeException e) {
      log.warn("A group commit failed, so each of its writers will try alone: {}", e.toString());
    }
    int n = 0;
    for (var member : group.entrySet()) {
      if (stored.get(n)) {
        member.getKey().stored(batches.get(n), began);
      }
      member.getValue().complete(stored.get(n++));
    }
  }

  @Override
  public void close() {
    committer.interrupt();
  }
}
