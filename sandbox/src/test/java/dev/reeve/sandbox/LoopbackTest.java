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

/** What the ports of a jail's loopback lead to. */
@Timeout(60)
@Conformance(slow = true)
class LoopbackTest {
  private final List<String> asked = new CopyOnWriteArrayList<>();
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

  @Test
  void aServerIsReachedByItsNeighboursAlone() throws Exception {
    machine.prepare("git init -q; mkdir 'é x'; touch 'é x/.env'");
    machine.hidden.add(machine.workspace.resolve("é x/.env"));
    String fetch = "socat -u TCP:localhost:8080 -";
    try (SharedLoopback turn = machine.sandbox().newLoopback();
        SharedLoopback other = machine.sandbox().newLoopback();
        JailedProcess dev =
            turn.startInBackground(
                machine.spec("a", "socat -d -d TCP-LISTEN:8080,fork 'SYSTEM:echo page'"));
        var _ = other.startInBackground(machine.spec("b", "sleep 50"))) {
      assertThat(Worker.firstLine(dev.stdout())).contains("listening");

      assertThat(run(turn, fetch)).isEqualTo("page\n");
      assertThat(run(turn, "cat /proc/[0-9]*/comm")).doesNotContain("socat");
      assertThat(run(other, fetch)).contains("refused");
      assertThat(machine.inside(fetch).output()).contains("refused");
    }
    assertThat(machine.records()).isEmptyDirectory();
  }

  @Test
  void eachJailHasItsOwnJudgeAndTheUsualPortTheNewestThatRuns() throws Exception {
    String through = "PROXY:127.0.0.1:127.0.0.1:" + port + ",proxyport=";
    String own = get(through + "${HTTP_PROXY##*:}") + " | tail -1\n";
    String usual = get(through + "3128") + " | tail -1\n";
    try (SharedLoopback turn = machine.sandbox().newLoopback()) {
      judgeAs("server");
      try (JailedProcess dev =
          turn.startInBackground(machine.spec("a", "read; " + own + "read; " + usual))) {
        judgeAs("call");
        try (JailedProcess call = turn.start(machine.spec("a", "read; " + own))) {
          step(dev);
          step(call);
        }
        step(dev);
      }
    }
    assertThat(asked)
        .map(entry -> entry.split(" ", -1)[0])
        .containsExactly("server", "call", "server");
  }

  private static void step(JailedProcess process) throws IOException {
    process.stdin().write('\n');
    process.stdin().flush();
    assertThat(Worker.firstLine(process.stdout())).contains("served");
  }

  private String run(SharedLoopback loopback, String script) throws InterruptedException {
    return Transcript.of(loopback.start(machine.spec("a", script)), new byte[0], 4096)
        .stdout()
        .text();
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
