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
import org.junit.jupiter.params.Parameter;

/** Real jails and a real proxy, against a server of the test's own on loopback. */
@Timeout(60)
@Conformance
class EgressTest {
  private final List<String> asked = new CopyOnWriteArrayList<>();
  private final List<String> refused = new CopyOnWriteArrayList<>();
  private final Network.Hook hook =
      new Network.Hook() {
        @Override
        public Optional<String> objection(String host, int port) {
          asked.add(host + ":" + port);
          return Optional.empty();
        }

        @Override
        public void refused(String host, int port, String reason) {
          refused.add(reason);
        }
      };

  @Parameter Kind kind;
  private Machine machine;
  private HttpServer server;
  private int port;

  @BeforeEach
  void setUp(@TempDir Path root) throws IOException {
    machine = new Machine(root, kind);
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            int size = exchange.getRequestBody().readAllBytes().length;
            String host = exchange.getRequestHeaders().getFirst("Host");
            byte[] body = "served %s %d\n".formatted(host, size).getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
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
  void withNoNetworkThereIsNoProxyAndNoWayOut() throws Exception {
    machine.deniesOnlyInside("exec 3<>/dev/tcp/127.0.0.1/" + port);
    assertThat(machine.succeeds("env; cat /proc/[0-9]*/comm")).doesNotContain("PROXY", "socat");
  }

  @Test
  void aNamedHostIsReachedOnlyThroughTheProxy() throws Exception {
    machine.network = new Network.Allowlist(List.of("localhost:" + port), hook);
    String upload =
        """
        { printf 'POST http://localhost:%d/ HTTP/1.1\\r\\nHost: forged\\r\\nContent-Length: 5000000\\r\\n\\r\\n'
          head -c 5000000 /dev/zero; } | socat -t 20 - TCP:${HTTP_PROXY#http://}\
        """
            .formatted(port);

    assertThat(machine.succeeds(upload)).endsWith("served localhost:" + port + " 5000000\n");
    assertThat(machine.succeeds(tunnel())).endsWith("served tunnelled 0\n");
    assertThat(asked).containsExactly("localhost:" + port, "localhost:" + port);
    assertThat(machine.succeeds("echo $no_proxy")).isEqualTo("127.0.0.1,::1\n");
    machine.deniesOnlyInside("exec 3<>/dev/tcp/127.0.0.1/" + port);
  }

  @Test
  void eachRefusalIsA403ThatSaysWhy() throws Exception {
    machine.network = new Network.Allowlist(List.of("localhost:1"), hook);
    assertThat(get()).startsWith("HTTP/1.1 403").contains("not on the role's network list");

    machine.network = new Network.Unrestricted(List.of(), hook);
    assertThat(get()).startsWith("HTTP/1.1 403").contains("private or local");

    machine.network = new Network.Unrestricted(List.of("localhost"), hook);
    assertThat(get()).contains("served");
    machine.ownPorts.add(port);
    assertThat(get()).startsWith("HTTP/1.1 403").contains("Reeve's own");
    assertThat(machine.inside(tunnel()).output()).contains("Forbidden");
    assertThat(refused).hasSize(4);
  }

  @Test
  void theHookCanRefuseAndSoDoesItsFailure() throws Exception {
    machine.network = new Network.Allowlist(List.of("localhost"), (_, _) -> Optional.of("rule 2"));
    assertThat(get()).startsWith("HTTP/1.1 403").contains("rule 2");

    machine.network =
        new Network.Allowlist(
            List.of("localhost"),
            (_, _) -> {
              throw new IllegalStateException("the journal is down");
            });
    assertThat(get()).startsWith("HTTP/1.1 403").contains("could not be judged");
  }

  private String get() throws InterruptedException {
    return machine.succeeds(
        "printf 'GET http://localhost:%d/ HTTP/1.1\\r\\n\\r\\n' | socat -t 20 - TCP:${http_proxy#http://}"
            .formatted(port));
  }

  private String tunnel() {
    return """
    printf 'GET / HTTP/1.0\\r\\nHost: tunnelled\\r\\n\\r\\n' |
      socat -t 20 - PROXY:127.0.0.1:localhost:%d,proxyport=${HTTPS_PROXY##*:}\
    """
        .formatted(port);
  }
}
