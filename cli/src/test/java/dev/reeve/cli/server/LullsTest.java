package dev.reeve.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LullsTest {
  private static final int BUSY = 700;
  private static final int QUIET = 20;

  private final Lulls lulls = new Lulls();
  private Duration cpu = Duration.ZERO;

  @Test
  void aBusyServerKeepsItsMemoryAndAQuietOneGivesItBack() {
    assertThat(releases(1_000, BUSY, 500)).isZero();
    assertThat(releases(1, QUIET, 500)).isZero();
    assertThat(releases(1, BUSY, 500)).isZero();
    assertThat(releases(2, QUIET, 500)).isOne();
  }

  @Test
  void aServerThatIsNeverQuietCollectsOnceItsHeapHasTripled() {
    assertThat(releases(5, BUSY, 600)).isOne();
    assertThat(releases(5, BUSY, 1_700)).isZero();
    assertThat(releases(5, BUSY, 1_800)).isOne();
  }

  @Test
  void withoutGrowthAReleaseIsRepeatedOnlyAfterTenMinutes() {
    assertThat(releases(2, QUIET, 300)).isOne();
    assertThat(releases(599, QUIET, 310)).isZero();
    assertThat(releases(1, QUIET, 310)).isOne();
    assertThat(releases(1, QUIET, 400)).isOne();
  }

  private long releases(int ticks, int cpuMillis, long megabytes) {
    return IntStream.range(0, ticks).filter(_ -> tick(cpuMillis, megabytes << 20)).count();
  }

  private boolean tick(int cpuMillis, long heap) {
    cpu = cpu.plusMillis(cpuMillis);
    boolean due = lulls.isTimeToRelease(cpu, heap);
    if (due) {
      lulls.released(heap);
    }
    return due;
  }
}
