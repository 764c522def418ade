package dev.reeve.base.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reeve.stack.Ports;
import dev.reeve.stack.fixture.TestServers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class BusTest {
  private final List<String> heardHere = new CopyOnWriteArrayList<>();
  private final List<String> heardThere = new CopyOnWriteArrayList<>();

  @Test
  void aNoticeReachesOtherProcessesAndItsOwnOnlyOnce() {
    String url = TestServers.shared().redisUrl();
    try (var here = new Bus(url, "bus-test");
        var there = new Bus(url, "bus-test");
        var _ = here.subscribe("topic", heardHere::add);
        var _ = there.subscribe("topic", heardThere::add)) {
      await()
          .atMost(Duration.ofSeconds(60))
          .until(() -> {
            here.publish("topic", "notice " + heardHere.size());
            return heardThere.size() > 2;
          });

      assertThat(heardHere).doesNotHaveDuplicates().containsAll(heardThere);
    }
  }

  @Test
  void withoutRedisAProcessStillHearsItself() {
    try (var alone = new Bus("redis://127.0.0.1:" + Ports.free(), "bus-test")) {
      try (var _ = alone.subscribe("topic", heardHere::add)) {
        alone.publish("topic", "heard");
      }
      alone.publish("topic", "unheard");
    }

    assertThat(heardHere).containsExactly("heard");
  }
}
