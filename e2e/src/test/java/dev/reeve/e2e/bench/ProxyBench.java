package dev.reeve.e2e.bench;

import static dev.reeve.e2e.bench.Goal.FLAT;
import static dev.reeve.e2e.bench.Goal.NONE;
import static dev.reeve.e2e.bench.Measure.now;
import static dev.reeve.e2e.bench.Measure.sizes;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Loopback;
import dev.reeve.e2e.rig.Session;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Connections and downloads from a jail through its proxy, against the same curl outside. */
@Order(4)
@ExtendWith(Stand.Shared.class)
final class ProxyBench {
  private static final byte[] MEGABYTE = new byte[1 << 20];

  private final List<Double> arrivals = new CopyOnWriteArrayList<>();
  @AutoClose private final Loopback site = new Loopback(this::serve);

  @Test
  void run(Stand stand) {
    stand.warmUp();
    Session session = stand.session("network: [\"127.0.0.1:%d\"]".formatted(site.port()));
    var _ = jailed(stand, session, connections(Size.of(3, 100)));
    for (int count : sizes(3, 30)) {
      Table.Column column = stand.table.at(count, "connections");
      double each = jailed(stand, session, connections(count));
      column.millis("Each through the proxy", each, FLAT);
      column.ratio("The same against curl outside", each / bare(stand, connections(count)), NONE);
    }
    for (int megabytes : sizes(1, 10)) {
      Table.Column column = stand.table.at(megabytes, "MB");
      String download = curl("/%d?[1-4]".formatted(megabytes));
      double each = jailed(stand, session, download);
      column.millis("A download through the proxy", each, NONE);
      column.ratio("That against curl outside", each / bare(stand, download), NONE);
    }
  }

  private String connections(int count) {
    return curl("/0?[1-%d]".formatted(count));
  }

  private String curl(String path) {
    return "curl -fsS -H 'Connection: close' '" + site.url() + path + "' >/dev/null";
  }

  private double jailed(Stand stand, Session session, String command) {
    arrivals.clear();
    stand.play(session, Play.of(1, () -> Call.shell(command)));
    assertThat(session.texts("action.finished", "status")).containsOnly("ok");
    return Measure.pace(arrivals);
  }

  private double bare(Stand stand, String command) {
    arrivals.clear();
    stand.reeve.machine().run("/bin/sh", "-c", command).expect(0);
    return Measure.pace(arrivals);
  }

  private void serve(HttpExchange exchange) throws IOException {
    arrivals.add(now());
    int megabytes = Integer.parseInt(exchange.getRequestURI().getPath().substring(1));
    exchange.getResponseHeaders().set("Connection", "close");
    exchange.sendResponseHeaders(200, megabytes == 0 ? -1 : (long) megabytes * MEGABYTE.length);
    for (int sent = 0; sent < megabytes; sent++) {
      exchange.getResponseBody().write(MEGABYTE);
    }
  }
}
