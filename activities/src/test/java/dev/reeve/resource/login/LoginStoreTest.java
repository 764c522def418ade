package dev.reeve.resource.login;

import static dev.reeve.record.Stores.BUS;
import static dev.reeve.record.Stores.DATABASE;
import static dev.reeve.record.Stores.atOnce;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import dev.reeve.base.config.Config;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.ScriptedServer;
import dev.reeve.base.lease.Leases;
import dev.reeve.record.secret.KeyDirectory;
import dev.reeve.record.secret.SecretDocuments;
import dev.reeve.record.secret.SecretValues;
import dev.reeve.record.secret.Secrets;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("harnesses")
class LoginStoreTest {
  private static final Issuer CLAUDE = Issuer.CLAUDE;
  private static final String NEXT =
      "{\"access_token\":\"second\",\"refresh_token\":\"refresh-2\",\"expires_in\":3600}";

  private final ScriptedServer issuer = new ScriptedServer();
  private final Http http = new Http(Map.of());

  @TempDir private Path home;

  @AfterEach
  void tearDown() throws IOException, InterruptedException {
    var _ = worker().revoke(CLAUDE);
    http.close();
    issuer.close();
  }

  @Test
  void ofManyCallsOnSeveralWorkersOneRefreshes() throws InterruptedException {
    List<LoginStore> workers = List.of(loggedIn(-1), worker(), worker());
    issuer.script = request -> request.replyJson(NEXT);

    List<String> tokens = atOnce(30, n -> () -> workers.get(n % 3).current(CLAUDE).accessToken());

    assertThat(tokens).containsOnly("second");
    assertThat(issuer.requests).hasSize(1);
    assertThat(issuer.requests.getFirst().json().path("refresh_token").asString())
        .isEqualTo("refresh-1");
  }

  @Test
  void aTurnThatIsStoppedDuringARefreshDoesNotLoseTheNewToken() throws Exception {
    LoginStore store = loggedIn(-1);
    var arrived = new CountDownLatch(1);
    var stopped = new CountDownLatch(1);
    issuer.script =
        request -> {
          arrived.countDown();
          stopped.await();
          request.replyJson(NEXT);
        };
    Thread turn = Thread.startVirtualThread(new FutureTask<>(() -> store.current(CLAUDE)));
    arrived.await();

    turn.interrupt();
    turn.join();
    stopped.countDown();

    assertThat(worker().current(CLAUDE).refreshToken()).isEqualTo("refresh-2");
    assertThat(issuer.requests).hasSize(1);
  }

  @Test
  void anIssuersOutageCostsNothingWhileTheTokenLastsAndNeverTheLogin() throws Exception {
    issuer.script = request -> request.reply(503, "text/plain", "refresh-1");
    assertThat(loggedIn(120).current(CLAUDE).accessToken()).isEqualTo("first");

    LoginStore store = loggedIn(-1);
    assertThatThrownBy(() -> store.current(CLAUDE))
        .hasMessageContaining("HTTP 503")
        .hasMessageNotContaining("refresh-1");

    issuer.script = request -> request.replyJson("{\"access_token\":\"second\"}");
    assertThat(store.current(CLAUDE).refreshToken()).isEqualTo("refresh-1");
  }

  @Test
  void aRefusedRefreshTokenIsNotTriedAgain() throws InterruptedException {
    LoginStore store = loggedIn(-1);
    issuer.script =
        request -> request.reply(400, "application/json", "{\"error\":\"invalid_grant\"}");

    for (LoginStore worker : List.of(store, worker())) {
      assertThatThrownBy(() -> worker.current(CLAUDE)).hasMessageContaining("`reeve login claude`");
    }

    assertThat(issuer.requests).hasSize(1);
  }

  @Test
  void aLoginWhoseKeyIsLostCanBeLoggedOut() throws Exception {
    LoginStore store = loggedIn(3600);
    MoreFiles.deleteDirectoryContents(home.resolve("keys"));

    assertThat(store.revoke(CLAUDE)).isEqualTo(Logins.Logout.Outcome.FORGOTTEN);
    assertThat(loggedIn(3600).current(CLAUDE).accessToken()).isEqualTo("first");
  }

  @Test
  void aLoginServesOnlyItsOwnCliAtItsOwnVendor() {
    var subscriptions = new Subscriptions(home, Map.of());
    subscriptions.mark(Issuer.CODEX, true);

    assertThat(baseUrl(subscriptions, "codex", "https://api.openai.com/v1"))
        .contains("https://chatgpt.com/backend-api/codex");
    assertThat(baseUrl(subscriptions, "codex", "https://gateway.invalid/v1")).isEmpty();
    assertThat(baseUrl(subscriptions, "native", "https://api.openai.com/v1")).isEmpty();
    assertThat(baseUrl(subscriptions, "opencode", "https://api.openai.com/v1")).isEmpty();
  }

  private static Optional<String> baseUrl(Subscriptions subscriptions, String harness, String url) {
    var provider =
        new Config.Provider("openai", Config.Api.OPENAI_CHAT, URI.create(url), "KEY", null, null);
    return subscriptions
        .find(new RuntimeChain.Link(harness, "openai", "m"), provider)
        .map(found -> found.baseUrl().toString());
  }

  private LoginStore loggedIn(long secondsLeft) throws InterruptedException {
    LoginStore store = worker();
    long expiry = Instant.now().getEpochSecond() + secondsLeft;
    store.put(
        CLAUDE, new Grant("first", "refresh-1", expiry, new Grant.Owner(null, null, null), false));
    return store;
  }

  private LoginStore worker() {
    var secrets = new Secrets(DATABASE, BUS, new KeyDirectory(home.resolve("keys")));
    var server = new TokenServer(http, Map.of("REEVE_CLAUDE_LOGIN_URL", issuer.url("").toString()));
    return new LoginStore(
        new SecretDocuments(secrets, new SecretValues(secrets, BUS)), new Leases(DATABASE), server);
  }
}
