package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What the ports of a jail's loopback lead to. */
@Timeout(60)
class LoopbackTest {
  private final List<String> asked = new CopyOnWriteArrayList<>();
  private Machine machine;
  private HttpServer server;
  private int port;

  @BeforeEach
  void setUp(@TempDir Path root) throws IOException {
    machine = new Machine(root);
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 7);
            exchange.getResponseBody().write("served\n".getBytes(UTF_8));
          }
        });
    server.start();
    port = server.getAddress().getPort();
  }

  @AfterEach
  void tearDown() {
    server.stop(0);
  }

  @Test
  void aForwardedPortLeadsToTheHostsOnlyIfTheProxyAgrees() throws Exception {
    machine.hostPorts.add(port);
    judgeAs("call");
    assertThat(machine.succeeds(get("TCP:localhost:" + port))).endsWith("served\n");
    assertThat(asked).containsExactly("call 127.0.0.1:" + port);

    machine.network = new Network.Allowlist(List.of("127.0.0.1"), (_, _) -> Optional.of("no"));
    assertThat(machine.inside(get("TCP:localhost:" + port)).output()).doesNotContain("served");
  }

  private void judgeAs(String name) {
    machine.network =
        new Network.Allowlist(
            List.of("127.0.0.1:" + port),
            (host, wanted) -> {
              asked.add(name + " " + host + ":" + wanted);
              return Optional.empty();
            });
  }

  private static String get(String address) {
    return "printf 'GET / HTTP/1.0\\r\\n\\r\\n' | socat -t 20 - " + address;
  }
}
