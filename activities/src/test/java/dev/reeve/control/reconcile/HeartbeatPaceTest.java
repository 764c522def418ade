package dev.reeve.control.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class HeartbeatPaceTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final Duration OFFERED_EVERY = TIMEOUT.dividedBy(HeartbeatPace.OFFERS);

  @Test
  void aFewTurnsSendEveryHeartbeat() {
    assertThat(HeartbeatPace.shortestGap(100, TIMEOUT)).isLessThan(OFFERED_EVERY);
  }

  @Test
  void noCrowdPutsOffAHeartbeatPastTheThirdOffer() {
    assertThat(HeartbeatPace.shortestGap(4_000, TIMEOUT))
        .isStrictlyBetween(OFFERED_EVERY.multipliedBy(2), OFFERED_EVERY.multipliedBy(3));
  }
}
