package dev.reeve.resource.breaker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.redis.Bus;
import dev.reeve.record.Stores;
import dev.reeve.stack.fixture.TestServers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BreakerTest {
  private static final RuntimeChain.Link RUNTIME = RuntimeChain.parse("native:test/model").first();

  @AutoClose private final Bus bus = new Bus(TestServers.shared().redisUrl(), Stores.freshName());

  /** A port of the test's own, on which nothing listens. */
  @AutoClose private final Socket deaf = new Socket();

  private volatile Instant now = Instant.parse("2027-03-01T12:00:00Z");
  private final Opening limit = new Opening(now.plusSeconds(3_600), "Limited.");
  private final Breaker one = breaker(bus);
  private final Breaker other = breaker(bus);

  @Test
  void aLimitThatOneWorkerMeetsHoldsForAllAndAnEarlierAnswerDoesNotLiftIt() {
    Breaker.Pass inFlight = pass(other);

    pass(one).limited(limit);
    inFlight.answered();
    now = limit.until().minusMillis(1);

    assertThat(other.admit()).isEqualTo(new Breaker.Refused(limit));
  }

  @Test
  void oneOfManyCallsProbesAndItsAnswerLetsTheRestThrough() throws InterruptedException {
    pass(one).limited(limit);
    now = limit.until();

    List<Breaker.Admission> passes =
        Stores.atOnce(20, _ -> breaker(bus)::admit).stream()
            .filter(Breaker.Pass.class::isInstance)
            .toList();

    assertThat(passes).hasSize(1);
    assertThat(other.opening()).isPresent();
    ((Breaker.Pass) passes.getFirst()).answered();
    assertThat(pass(other).isProbe()).isFalse();
  }

  @Test
  void aProbeWhoseWorkerDiedIsReplaced() {
    pass(one).limited(limit);
    now = limit.until();
    assertThat(pass(one).isProbe()).isTrue();

    now = now.plus(Duration.ofMinutes(2));

    assertThat(pass(other).isProbe()).isTrue();
  }

  @Test
  void aRateOfFailuresOpensItForAll() {
    for (int call = 0; call < 5; call++) {
      assertThat(other.opening()).isEmpty();
      pass(one).failed(new Exception("Overloaded."));
      now = now.plusSeconds(1);
    }

    assertThat(other.opening().map(Opening::reason)).contains("Overloaded.");
  }

  @Test
  void aWipeIsMadeGoodButAResetIsNot() {
    pass(one).limited(limit);
    bus.redis().call(redis -> redis.del(bus.redis().key("breakers")));

    assertThat(one.opening()).contains(limit);
    assertThat(other.opening()).contains(limit);

    other.reset();
    assertThat(one.opening()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void withoutRedisAWorkerBehavesAsItDoesWithIt(long seed) throws IOException {
    deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    try (var down = new Bus("redis://127.0.0.1:" + deaf.getLocalPort(), "down")) {
      compare(breaker(down), new Random(seed));
    }
  }

  private void compare(Breaker alone, Random random) {

    for (int step = 0; step < 300; step++) {
      now = now.plusSeconds(1 + random.nextInt(40));
      int outcome = random.nextInt(5);
      var next = new Opening(now.plusSeconds(random.nextInt(100)), "Limit " + step);

      assertThat(call(alone, outcome, next))
          .as("step %d", step)
          .isEqualTo(call(one, outcome, next));
    }
  }

  private static List<Object> call(Breaker breaker, int outcome, Opening next) {
    Breaker.Admission admission = breaker.admit();
    if (!(admission instanceof Breaker.Pass pass)) {
      return List.of(admission);
    }
    try (pass) {
      Optional<Opening> forOthers = breaker.opening();
      switch (outcome) {
        case 0 -> pass.limited(next);
        case 1 -> pass.failed(new Exception("Broken."));
        case 2 -> {}
        default -> pass.answered();
      }
      return List.of(forOthers, breaker.opening());
    }
  }

  private Breaker breaker(Bus on) {
    return new Breakers(on.redis(), () -> now).of(RUNTIME);
  }

  private static Breaker.Pass pass(Breaker breaker) {
    return (Breaker.Pass) breaker.admit();
  }
}
