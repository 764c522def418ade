package dev.reeve.record.host;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/**
 * For how long this process has reached the database without a break. After an outage or a common
 * restart every host looks lost, and the others must be given time to speak.
 *
 * <p>A break of half a term counts, since another host may have been near its next renewal.
 */
final class Contact {
  private final InstantSource clock;
  private Instant since = Instant.MAX;
  private Instant breaksAt = Instant.MIN;
  private Duration term = Duration.ZERO;

  Contact(InstantSource clock) {
    this.clock = clock;
  }

  synchronized void made(Duration term) {
    Instant now = clock.instant();
    if (now.isAfter(breaksAt)) {
      since = now;
    }
    this.term = term;
    breaksAt = now.plus(term.dividedBy(2));
  }

  synchronized boolean hasLastedATerm() {
    Instant now = clock.instant();
    return !now.isAfter(breaksAt) && !now.minus(term).isBefore(since);
  }
}
