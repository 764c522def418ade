package dev.reeve.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is to be let go when a jail ends: each thing once, and the newest first. */
final class Holdings implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Holdings.class);

  private final Deque<Closeable> held = new ArrayDeque<>();

  synchronized void add(Closeable resource) {
    held.push(resource);
  }

  @Override
  public synchronized void close() {
    while (!held.isEmpty()) {
      try {
        held.pop().close();
      } catch (IOException e) {
        LOG.warn("Could not clean up after a jail", e);
      }
    }
  }
}
