package dev.reeve.cli.server;

import java.time.Duration;

/** Decides when to give memory back, from a reading of the process at each tick. */
final class Lulls {
  static final Duration TICK = Duration.ofSeconds(1);

  private static final Duration QUIET_CPU = TICK.dividedBy(10);
  private static final int QUIET_TICKS = 2;
  private static final long NOTABLE_BYTES = 16L << 20;

  /** Left alone, a busy server's garbage would fill a quarter of the machine's memory. */
  private static final long OVERGROWTH_BYTES = 512L << 20;

  /** What a waiting turn held at one release becomes garbage without any growth. */
  private static final long TICKS_UNTIL_REPEAT = Duration.ofMinutes(10).dividedBy(TICK);

  private Duration cpuBefore = Duration.ZERO;
  private int quietTicks;
  private long ticksSinceRelease;
  private long leastHeap;

  boolean isTimeToRelease(Duration cpu, long heap) {
    quietTicks = cpu.minus(cpuBefore).compareTo(QUIET_CPU) < 0 ? quietTicks + 1 : 0;
    cpuBefore = cpu;
    ticksSinceRelease++;
    leastHeap = Math.min(leastHeap, heap);
    boolean overgrown = heap - leastHeap >= Math.max(2 * leastHeap, OVERGROWTH_BYTES);
    return overgrown
        || (quietTicks >= QUIET_TICKS
            && (heap - leastHeap >= NOTABLE_BYTES || ticksSinceRelease >= TICKS_UNTIL_REPEAT));
  }

  void released(long heap) {
    leastHeap = heap;
    ticksSinceRelease = 0;
  }
}
