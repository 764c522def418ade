package dev.reeve.e2e.chaos;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.rig.Api;
import dev.reeve.e2e.rig.Response;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Repeats a request at each API process in turn until one answers it. A request that it has given
 * up on stays in flight, so a thawed process meets it after its retry.
 */
final class Client {
  private static final int FIRST_PATIENCE_SECONDS = 3;
  private static final Duration LONGEST_OUTAGE = Wait.PATIENCE.multipliedBy(2);

  private final List<Api> apis;
  private final AtomicInteger next = new AtomicInteger();

  Client(Cluster cluster) {
    Api api = cluster.reeve.api();
    apis = cluster.apis.stream().map(node -> new Api(api.http(), node.url(), api.token())).toList();
  }

  Json get(String path) {
    return send(api -> api.get(path)).expect(200);
  }

  Response post(String path, Map<String, ?> body, String... headers) {
    return send(api -> api.post(path, body, headers));
  }

  /** The items of every page. The path ends in a query. */
  List<Json> list(String path) {
    Json page = get(path);
    List<Json> items = new ArrayList<>(page.list("items"));
    while (page.has("next")) {
      page = get(path + "&cursor=" + page.text("next"));
      items.addAll(page.list("items"));
    }
    return items;
  }

  private Response send(Function<Api, Response> request) {
    return Unchecked.get(() -> {
      long patience = FIRST_PATIENCE_SECONDS;
      Instant giveUpAt = Instant.now().plus(LONGEST_OUTAGE);
      for (int turn = next.getAndIncrement(); Instant.now().isBefore(giveUpAt); turn++) {
        Api api = apis.get(turn % apis.size());
        var attempt = new FutureTask<>(() -> request.apply(api));
        Thread.startVirtualThread(attempt);
        try {
          Response response = attempt.get(patience, TimeUnit.SECONDS);
          if (response.status() != 503) {
            return response;
          }
        } catch (TimeoutException _) {
          patience *= 2;
        } catch (ExecutionException e) {
          if (!(e.getCause() instanceof UncheckedIOException)) {
            throw e;
          }
        }
        Thread.sleep(100);
      }
      throw new AssertionError("No API process has answered for " + LONGEST_OUTAGE);
    });
  }
}
