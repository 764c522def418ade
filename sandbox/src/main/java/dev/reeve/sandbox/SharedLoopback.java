package dev.reeve.sandbox;

/**
 * Jails that reach each other on localhost, and have nothing else in common. It costs nothing until
 * one starts.
 */
public interface SharedLoopback extends AutoCloseable {
  /** As {@link Sandbox#start}. Where a spec is repeated, its next jail may be built ahead. */
  JailedProcess start(JailSpec spec) throws InterruptedException;

  /** The same for a jail that goes on beside later ones, and so gets a proxy port of its own. */
  JailedProcess startInBackground(JailSpec spec) throws InterruptedException;

  /** Ends the network and what was built ahead. The jails that run are ended by their callers. */
  @Override
  void close();
}
