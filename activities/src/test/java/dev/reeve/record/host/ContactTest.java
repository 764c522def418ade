package dev.reeve.record.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ContactTest {
  private static final Duration TERM = Duration.ofSeconds(30);

  private Instant now = Instant.EPOCH;
  private final Contact contact = new Contact(() -> now);

  @Test
  void othersGetAWholeTermAfterAStartAndAfterAnOutage() {
    assertThat(contact.hasLastedATerm()).isFalse();
    for (int outage = 0; outage < 2; outage++) {
      for (int renewal = 0; renewal < 6; renewal++) {
        contact.made(TERM);
        assertThat(contact.hasLastedATerm()).isFalse();
        now = now.plusSeconds(5);
      }
      assertThat(contact.hasLastedATerm()).isTrue();

      now = now.plusSeconds(20);

      assertThat(contact.hasLastedATerm()).isFalse();
    }
  }
}
