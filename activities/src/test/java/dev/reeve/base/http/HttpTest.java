package dev.reeve.base.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import org.apache.hc.core5.http.HttpHost;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class HttpTest {
  private static final Duration LONG = Duration.ofMinutes(5);
  private static final Duration SHORT = Duration.ofMillis(200);
  private static final Http.Limits ROOMY = new Http.Limits(LONG, LONG, 10_000);

  private final ScriptedServer server = new ScriptedServer();
  private final Http http = new Http(Map.of());

  @AfterEach
  void close() throws Exception {
    http.close();
    server.close();
  }

  @Test
  void reusesItsConnectionEvenWhenTheReaderStopsAtTheLastEvent() throws Exception {
    server.script = request -> request.reply(200, "text/event-stream", "data: one\n\n");
    for (int i = 0; i < 3; i++) {
      assertThat(firstEvent()).isEqualTo("one");
    }
    assertThat(server.connections).hasSize(1);
  }

  @Test
  void doesNotWaitForAStreamThatStaysOpenAfterItsLastEvent() throws Exception {
    server.script =
        request -> {
          request.beginStream();
          request.event("one");
        };
    assertThat(firstEvent()).isEqualTo("one");
    await().until(() -> server.openConnections() == 0);
  }

  @Test
  void neverResendsOnAPooledConnectionThatDrops() throws Exception {
    server.script = request -> request.replyJson("1");
    text(ROOMY);
    server.script = ScriptedServer.Request::drop;

    assertThat(failure(ROOMY).mayHaveArrived()).isTrue();
    assertThat(server.requests).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {302, 307, 401, 408, 429, 503})
  void neitherFollowsNorRetries(int status) throws Exception {
    server.script =
        request ->
            request.reply(
                status,
                "text/plain",
                "",
                "Location: /b",
                "Retry-After: 0",
                "WWW-Authenticate: Basic");
    assertThat(http.send(post(server.url("/")), ROOMY, Reply::status)).isEqualTo(status);
    assertThat(server.requests).hasSize(1);
  }

  @Test
  void replacesAConnectionThatTheServerClosedWhileIdle() throws Exception {
    server.script = request -> request.replyJson("1");
    text(ROOMY);
    server.requests.getLast().drop();
    Thread.sleep(300);

    assertThat(text(ROOMY)).isEqualTo("1");
    assertThat(server.requests).hasSize(2);
  }

  @Test
  void knowsThatARefusedRequestNeverLeft() throws Exception {
    server.close();
    assertThat(failure(ROOMY).mayHaveArrived()).isFalse();
  }

  @Test
  void givesUpOnSilence() {
    server.script = ScriptedServer.Request::beginStream;
    assertThat(failure(new Http.Limits(SHORT, LONG, 100))).hasMessage("timed out after 200 ms");
  }

  @Test
  void givesUpOnAReplyThatTricklesPastTheDeadline() {
    server.script =
        request -> {
          request.beginStream();
          while (true) {
            request.event("still here");
            Thread.sleep(10);
          }
        };
    assertThat(failure(new Http.Limits(LONG, SHORT, 1 << 20))).hasMessage("timed out after 200 ms");
  }

  @Test
  void refusesAnEndlessReply() {
    server.script =
        request -> {
          request.beginStream();
          while (true) {
            request.chunk(new byte[1024]);
          }
        };
    assertThat(failure(ROOMY)).hasMessage("the reply is larger than 10000 bytes");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInterruptHangsUp(boolean midStream) {
    server.script = midStream ? ScriptedServer.Request::beginStream : _ -> {};
    var call = new FutureTask<>(() -> text(ROOMY));
    var thread = Thread.startVirtualThread(call);
    await().until(() -> server.requests.size() == 1);

    thread.interrupt();

    assertThatThrownBy(call::get).hasCauseInstanceOf(InterruptedException.class);
    await().until(() -> server.openConnections() == 0);
  }

  @Test
  void holdsAThousandRequestsAtOnce() throws Exception {
    var allArrived = new CountDownLatch(1000);
    server.script =
        request -> {
          allArrived.countDown();
          allArrived.await();
          request.replyJson("1");
        };
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      Callable<String> call = () -> text(ROOMY);
      assertThat(threads.invokeAll(Collections.nCopies(1000, call)))
          .allSatisfy(reply -> assertThat(reply.get()).isEqualTo("1"));
    }
  }

  @Test
  void tunnelsThroughTheProxyWithItsLogin() {
    server.script =
        request ->
            request.reply(
                request.headers().containsKey("Proxy-Authorization") ? 403 : 407,
                "text/plain",
                "",
                "Proxy-Authenticate: Basic realm=\"p\"");
    String proxy = "http://ann:p%40ss@" + server.url("").getAuthority();
    try (var proxied = new Http(Map.of("HTTPS_PROXY", proxy))) {
      var post = post(URI.create("https://model.invalid/v1"));
      var failure =
          catchThrowableOfType(HttpFailure.class, () -> proxied.send(post, ROOMY, Reply::status));
      assertThat(failure).hasMessageContaining("403");
      assertThat(failure.mayHaveArrived()).isFalse();
    }
    assertThat(server.requests.getLast().line()).isEqualTo("CONNECT model.invalid:443 HTTP/1.1");
    assertThat(server.requests.getLast().headers())
        .containsEntry("Proxy-Authorization", "Basic YW5uOnBAc3M=");
  }

  @ParameterizedTest
  @CsvSource({
    "https://a.invalid, true",
    "http://a.invalid, false",
    "https://corp.invalid, false",
    "https://x.CORP.invalid, false",
    "https://notcorp.invalid, true",
    "https://port.invalid:8443, false",
    "https://port.invalid, true",
    "https://127.0.0.1:1, false",
    "https://localhost, false"
  })
  void choosesTheRouteFromTheEnvironment(String target, boolean proxied) {
    var proxies =
        new Proxies(
            Map.of(
                "https_proxy", "proxy.invalid:1", "NO_PROXY", ".corp.invalid, port.invalid:8443"));
    assertThat(proxies.determineProxy(HttpHost.create(URI.create(target)), null) != null)
        .isEqualTo(proxied);
  }

  @Test
  void namesABadProxySettingWithoutQuotingIt() {
    assertThatThrownBy(() -> new Http(Map.of("HTTPS_PROXY", "http://ann:top secret@proxy.invalid")))
        .hasMessageStartingWith("HTTPS_PROXY must look like")
        .hasMessageNotContaining("secret");
  }

  private String firstEvent() throws Exception {
    return http.send(post(server.url("/")), ROOMY, reply -> reply.events().next());
  }

  private String text(Http.Limits limits) throws Exception {
    return http.send(post(server.url("/")), limits, Reply::text);
  }

  private HttpFailure failure(Http.Limits limits) {
    return catchThrowableOfType(HttpFailure.class, () -> text(limits));
  }

  private static JsonRequest post(URI url) {
    return new JsonRequest(url, Map.of(), json -> json.writeNumber(1));
  }
}
