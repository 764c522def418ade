package dev.reeve.sandbox;

import java.io.InputStream;
import java.io.OutputStream;

/** A running jail. When its command exits, every other process in it dies. */
public interface JailedProcess extends AutoCloseable {
  /** How it ended. Death by a signal gives 128 plus the signal's number. */
  record Exit(int code, boolean timedOut) {}

  OutputStream stdin();

  /** A read ignores interrupts, and ends when the jail does. So does one of {@link #stderr}. */
  InputStream stdout();

  InputStream stderr();

  /** Returns when no process of the jail is left. */
  Exit waitFor() throws InterruptedException;

  /** Kills the whole tree and waits until it is gone, even on an interrupted thread. */
  void kill();

  /** Kills what is left and closes the streams. */
  @Override
  void close();
}
