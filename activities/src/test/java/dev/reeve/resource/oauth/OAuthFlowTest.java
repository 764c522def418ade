package dev.reeve.resource.oauth;

import static dev.reeve.record.Stores.BUS;
import static dev.reeve.record.Stores.RECORDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.nimbusds.oauth2.sdk.util.URLUtils;
import dev.reeve.base.config.McpServer;
import dev.reeve.base.db.Database;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.ScriptedServer;
import dev.reeve.base.json.Json;
import dev.reeve.base.lease.Leases;
import dev.reeve.base.redis.OneShots;
import dev.reeve.record.Stores;
import dev.reeve.record.secret.KeyDirectory;
import dev.reeve.record.secret.SecretDocuments;
import dev.reeve.record.secret.SecretValues;
import dev.reeve.record.secret.Secrets;
import dev.reeve.stack.fixture.TestServers;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two clients on the same stores stand for two processes. */
class OAuthFlowTest {
  @AutoClose
  private static final Database DATABASE = new Database(TestServers.shared().newDatabase());

  @TempDir private static Path keys;

  @AutoClose private final ScriptedServer server = new ScriptedServer();
  @AutoClose private final Http http = new Http(Map.of());
  private final String name = Stores.freshName();
  private final AtomicInteger issued = new AtomicInteger();
  private final AtomicInteger registered = new AtomicInteger();
  private volatile String issuerPath = "/" + name;
  private volatile int life = 3600;
  private volatile ScriptedServer.Script onToken = this::issue;
  private Resource resource;
  private List<OAuth> both;

  @BeforeEach
  void script() {
    resource = resource("/mcp", null);
    both = List.of(process(), process());
    server.script =
        request -> {
          String issuer = server.url(issuerPath).toString();
          if (request.line().startsWith("POST /token")) {
            onToken.answer(request);
          } else if (request.line().startsWith("POST /register")) {
            request.replyJson("{\"client_id\":\"c" + registered.incrementAndGet() + "\"}");
          } else {
            request.replyJson(
                """
                {"resource": "%s", "authorization_servers": ["%2$s"], "issuer": "%2$s",
                 "authorization_endpoint": "%3$sauthorize", "token_endpoint": "%3$stoken",
                 "registration_endpoint": "%3$sregister", "code_challenge_methods_supported": ["S256"]}\
                """
                    .formatted(server.url("/"), issuer, server.url("/")));
          }
        };
  }

  @Test
  void manyLinksAtOnceRegisterOneClient() throws Exception {
    assertThat(Stores.atOnce(6, n -> () -> both.get(n % 2).consents().linkTo(name, "test")))
        .doesNotHaveDuplicates();
    assertThat(registered).hasValue(1);
  }

  @Test
  void aTokenThatIsDueIsRenewedOnceBeforeItIsRefused() throws Exception {
    life = 1;
    signIn();
    life = 3600;
    Awaitility.await()
        .until(
            () -> Stores.atOnce(20, n -> () -> current(n)).stream().allMatch("access-2"::equals));
    assertThat(issued).hasValue(2);
  }

  @Test
  void anIssuerThatIsDownEndsNoGrantButOneThatRefusesDoes() throws Exception {
    signIn();
    onToken = request -> request.reply(503, "text/plain", "away");
    assertThatThrownBy(() -> refused("access-1")).hasMessageContaining("HTTP 503");
    onToken = this::issue;
    assertThat(refused("access-1")).isEqualTo("access-2");

    onToken = request -> request.reply(400, "application/json", "{\"error\":\"invalid_grant\"}");
    assertThatThrownBy(() -> refused("access-2")).hasMessageContaining("reeve mcp login");
    assertThat(both.getLast().consents().isAwaited(name)).isTrue();
  }

  @Test
  void aStoppedTurnDoesNotLoseTheRotatedToken() throws Exception {
    signIn();
    var caller = new AtomicReference<Thread>();
    onToken =
        request -> {
          caller.get().interrupt();
          issue(request);
        };
    caller.set(Thread.ofVirtual().unstarted(new FutureTask<>(() -> refused("access-1"))));
    caller.get().start();
    caller.get().join();

    assertThat(refused("access-1")).isEqualTo("access-2");
  }

  @Test
  void callsThatWaitBehindAnOutageShareItsFailure() throws Exception {
    signIn();
    Queue<Thread> callers = new ConcurrentLinkedQueue<>();
    var attempts = new AtomicInteger();
    onToken =
        request -> {
          attempts.incrementAndGet();
          Awaitility.await()
              .until(() ->
                  callers.size() == 8
                      && callers.stream()
                          .allMatch(caller -> caller.getState() == Thread.State.WAITING));
          request.reply(503, "text/plain", "away");
        };

    assertThat(
            Stores.atOnce(
                8,
                _ ->
                    () -> {
                      callers.add(Thread.currentThread());
                      return catchThrowable(() -> refused("access-1"));
                    }))
        .allSatisfy(failure -> assertThat(failure).hasMessageContaining("HTTP 503"));
    assertThat(attempts).hasValue(1);
  }

  @Test
  void aRenewalThatFailedIsNotTriedBeforeEachRequest() throws Exception {
    life = 1;
    signIn();
    var attempts = new AtomicInteger();
    onToken = request -> request.reply(503, "text/plain", "away " + attempts.incrementAndGet());

    Awaitility.await().until(() -> current(1).equals("access-1") && attempts.get() > 0);

    assertThat(current(1)).isEqualTo("access-1");
    assertThat(attempts).hasValue(1);
  }

  @Test
  void aRefreshOutlastsAFaultOfTheDatabase() throws Exception {
    signIn();
    // A sequence counts the attempts that are rolled back, too.
    DATABASE
        .sql()
        .execute(
            """
            create sequence writes;
            alter table secrets add constraint once check (nextval('writes') > 1) not valid\
            """);
    try {
      assertThat(refused("access-1")).isEqualTo("access-2");
    } finally {
      DATABASE.sql().execute("alter table secrets drop constraint once");
    }
  }

  @Test
  void aRefresherThatLostItsLeaseDoesNotUndoASignOut() throws Exception {
    signIn();
    onToken =
        request -> {
          DATABASE.sql().execute("delete from leases");
          var _ = both.getLast().consents().signOut(name);
          issue(request);
        };

    assertThatThrownBy(() -> refused("access-1")).hasMessageContaining("reeve mcp login");
    assertThat(both.getLast().consents().signedInAt(resource)).isEmpty();
  }

  @Test
  void aLinkFollowsTheLatestChallengeToItsMetadata() throws Exception {
    challenge("read", "/old");
    challenge("write", "/new");
    server.requests.clear();

    assertThat(linkedScopes()).isEqualTo("read write");
    assertThat(server.requests.getFirst().line()).startsWith("GET /new");
  }

  @Test
  void aScopeIsNoLongerAskedForAfterItsDenialOrASignOut() throws Exception {
    challenge("admin", "/described");
    String card = Json.write(ConsentCards.request(resource));
    DATABASE
        .sql()
        .execute(
            "insert into approvals (id, kind, dedup_key, request, status) values (?, 'oauth_consent', '', ?, 'denied')",
            name,
            card);

    challenge("read", "/described");
    assertThat(linkedScopes()).isEqualTo("read");

    both.getFirst().consents().signOut(name);
    assertThat(both.getFirst().consents().isAwaited(name)).isFalse();
  }

  @Test
  void tokensDoNotFollowAServerToANewAddress() throws Exception {
    signIn();
    assertThat(both.getFirst().tokens().current(resource("/elsewhere", null))).isEmpty();
  }

  @Test
  void aPreRegisteredClientDoesNotFollowAServerToANewIssuer() throws Exception {
    resource = resource("/mcp", "mine");
    signIn();
    issuerPath = "/another";
    assertThatThrownBy(() -> both.getFirst().consents().linkTo(name, "test"))
        .hasMessageContaining("set its issuer");
  }

  @Test
  void aLinkExpires() {
    var now = new AtomicReference<>(Instant.now());
    var attempts = new Attempts(new OneShots(BUS.redis()), new KeyDirectory(keys), now::get);
    String state =
        attempts.begin(new Attempts.Attempt(name, null, null, "verifier", false, "test"));
    assertThat(Consents.isCallback("See ?code=1&state=" + state)).isTrue();
    now.set(now.get().plus(Attempts.LIFE));
    assertThatThrownBy(() -> attempts.end(state)).hasMessageContaining("expired");
  }

  private String current(int process) throws InterruptedException {
    return both.get(process % 2).tokens().current(resource).orElseThrow();
  }

  private String refused(String token) throws InterruptedException {
    return both.getFirst().tokens().after(resource, token, Challenge.NONE, true);
  }

  private void challenge(String scope, String metadata) {
    var challenge = new Challenge(false, List.of(scope), server.url(metadata).toString());
    assertThatThrownBy(() -> both.getFirst().tokens().after(resource, null, challenge, true))
        .hasMessageContaining("reeve mcp login");
  }

  private String linkedScopes() throws InterruptedException {
    return URLUtils.parseParameters(both.getFirst().consents().linkTo(name, "test").getRawQuery())
        .get("scope")
        .getFirst();
  }

  private void signIn() throws InterruptedException {
    URI link = both.getFirst().consents().linkTo(name, "test");
    String state = URLUtils.parseParameters(link.getRawQuery()).get("state").getFirst();
    assertThat(both.getLast().consents().complete("?code=1&state=" + state, "test"))
        .isEqualTo(name);
  }

  private void issue(ScriptedServer.Request request) throws IOException {
    request.replyJson(
        """
        {"token_type": "bearer", "access_token": "access-%1$d", "refresh_token": "refresh-%1$d", "expires_in": %2$d}\
        """
            .formatted(issued.incrementAndGet(), life));
  }

  private Resource resource(String path, String clientId) {
    var settings =
        new McpServer.OAuth(
            McpServer.Grant.AUTHORIZATION_CODE, clientId, null, null, null, List.of());
    return new Resource(name, server.url(path), settings, null, null);
  }

  private OAuth process() {
    var directory = new KeyDirectory(keys);
    var secrets = new Secrets(DATABASE, BUS, directory);
    var stores =
        new OAuth.Stores(
            new SecretDocuments(secrets, new SecretValues(secrets, BUS)),
            directory,
            new OneShots(BUS.redis()),
            new Leases(DATABASE),
            new ConsentCards(DATABASE, RECORDS.cards(), RECORDS.decisions()));
    return OAuth.on(stores, http, URI.create("http://127.0.0.1/oauth/callback"), _ -> resource);
  }
}
