package dev.reeve.e2e.mcp;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.harnesses.Agent;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Response;
import dev.reeve.e2e.rig.Session;
import dev.reeve.stack.Tools;
import dev.reeve.stack.fixture.TestServers;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Reeve against a real oidc-provider. After the first test, two processes run its turns. */
@Tag("mcp")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OAuthTest {
  private static final String ENV_SECRET = "planted-in-the-environment";
  private static final String HEADER_SECRET = "planted-in-a-header";
  private static final String ARGUMENT_SECRET = "planted-in-an-argument";

  @AutoClose private final Reeve reeve = new Reeve();
  private final TestServers servers = TestServers.shared();
  private final String database = servers.newDatabase();
  private final List<Command> processes = new ArrayList<>();
  private final List<Session> sessions = new ArrayList<>();
  private final List<Script> scripts = new ArrayList<>();
  private String issuer;

  @BeforeAll
  void start() {
    String script = Peers.SCRIPTS.resolve("protected-server.mjs").toString();
    Command peer = reeve.machine().start(List.of(Peers.NODE, script, Peers.MODULES.toString()));
    reeve.configure(
        """
        servers: { postgres: "%s", redis: "%s", temporal: "%s" }
        timing: { sweep: 500ms, idle: 1s }
        """
            .formatted(database, servers.redisUrl(), servers.temporalAddress()));
    Agent.installAll(reeve);
    processes.add(reeve.up());
    issuer = peer.awaitOutput("listening on (\\S+)");
  }

  @Test
  @Order(1)
  void tenSessionsRaiseOneCardWhoseLinkResumesThemAfterASigkill() {
    String server = add();
    List<Session> ten = Stream.generate(() -> caller(server, "read")).limit(10).toList();
    ten.forEach(session -> session.send("Read."));
    assertThat(ten).map(session -> session.awaitCard(1).id()).containsOnly(card(server).id());
    Card card = card(server);
    assertThat(card.show().text("kind")).isEqualTo("oauth_consent");
    assertThat(card.waiters()).hasSize(10);
    card.decide(Map.of("decision", "approve", "version", 10))
        .expectProblem(400, "sign_in_required");
    String early = link(card);

    reeve.kill();
    Command worker = reeve.start("up", "--only", "worker");
    processes.addAll(List.of(worker, reeve.up()));
    worker.awaitOutput("is up on");

    assertThat(link(card)).isNotEqualTo(early);
    assertThat(Browser.open(Browser.signIn(early)).body()).contains("signed in to " + server);
    assertThat(ten).map(session -> session.awaitAnswer(1)).containsOnly("read as [key]");
    assertThat(card.status()).isEqualTo("approved");
    assertThat(report().number("registrations")).isOne();
    assertThat(report().list("effects")).hasSize(10);
  }

  @Test
  @Order(2)
  void twentyConcurrentCallsOnAnExpiredTokenMakeOneRefresh() {
    String server = add();
    complete(Browser.signIn(login(server))).expect(200);
    for (int round = 1; round <= Size.of(1, 3); round++) {
      // The cards hold the calls back until the token has expired.
      List<Session> twenty =
          Stream.generate(() -> caller(server, "read", "manual")).limit(20).toList();
      twenty.forEach(session -> session.send("Read."));
      List<Card> cards = twenty.stream().map(session -> session.awaitCard(1)).toList();
      Json before = report();
      Browser.open(issuer + "/test/expire/20");
      cards.forEach(Card::approve);

      assertThat(twenty).map(session -> session.awaitAnswer(1)).containsOnly("read as [key]");
      assertThat(report().number("refreshes")).isEqualTo(before.number("refreshes") + 1);
      assertThat(report().list("effects")).hasSize(before.list("effects").size() + 20);
    }
  }

  @Test
  @Order(3)
  void aCallThatNeedsMoreScopeWaitsForAPastedAddressAndRunsOnce() throws IOException {
    String server = add();
    complete(Browser.signIn(login(server))).expect(200);
    long calls = report().number("calls");
    Session denied = caller(server, "write");
    denied.park("Write.").decide(Map.of("decision", "deny")).expect(200);
    assertThat(denied.awaitAnswer(1)).endsWith("its card was denied.");
    assertThat(report().number("calls") - calls).as("sendings of a call that was denied").isOne();

    Session session = caller(server, "write", "manual");
    // The server calls this tool read-only, which spares it no card.
    session.park("Write.").approve();
    assertThat(session.awaitCard(2).show().text("kind")).isEqualTo("oauth_consent");
    int effects = report().list("effects").size();

    Command login = reeve.start("mcp", "login", server);
    String link = login.awaitOutput("(http://\\S+)\\s");
    login.type(link);
    login.awaitOutput("has no code");
    login.type("  <" + Browser.signIn(link) + "> ");
    login.awaitOutput("Signed in to " + server);

    assertThat(link).containsPattern("scope=read\\+offline_access\\+write&");
    assertThat(session.awaitAnswer(1)).isEqualTo("write as [key]");
    assertThat(report().list("effects")).hasSize(effects + 1);

    int live = report().list("live").size();
    assertThat(reeve.run("mcp", "logout", server).expect(0)).contains("revoked");
    assertThat(report().list("live")).hasSize(live - 2);
    Session after = caller(server, "read");
    after.park("Read.").decide(Map.of("decision", "deny")).expect(200);
    assertThat(after.awaitAnswer(1)).startsWith("Error, and not run");
    assertThat(after.complete("Again.")).startsWith("Error, and not run");
  }

  @Test
  @Order(4)
  void aReplayedOrAlteredCallbackIsRefused() {
    String server = add();
    String address = Browser.signIn(login(server));
    String other = Browser.signIn(login(server));
    String mixed = Browser.signIn(login(server));
    String anonymous = Browser.signIn(login(server));

    complete(address.replace(".ey", ".eX")).expectProblem(400, "oauth_callback_invalid");
    complete(address.replace("&iss", "A&iss")).expectProblem(400, "oauth_callback_invalid");
    complete(other.replaceFirst("iss=http", "iss=https")).expectProblem(400, "oauth_wrong_issuer");
    complete(anonymous.replaceFirst("&iss=.*", "")).expectProblem(400, "oauth_wrong_issuer");
    complete(mixed.replace(code(mixed), code(other))).expectProblem(409, "oauth_refused");
    assertThat(reeve.api().get("/mcp/servers/" + server).expect(200).has("signedInAt")).isFalse();

    complete(address).expect(200);
    complete(address).expectProblem(409, "oauth_callback_replayed");
    assertThat(Browser.open(address).statusCode()).isEqualTo(400);
    assertThat(caller(server, "read").complete("Read.")).isEqualTo("read as [key]");
  }

  @Test
  @Order(5)
  void tokensThatCannotBeStoredAreRevokedAndTheCardStays() throws SQLException {
    String server = add();
    Session session = caller(server, "read");
    Card card = session.park("Read.");
    String address = Browser.signIn(link(card));
    Json before = report();

    sql("alter table secrets add constraint broken check (name not like 'oauth.%') not valid");
    complete(address).expectProblem(503, "oauth_not_stored");
    sql("alter table secrets drop constraint broken");

    assertThat(report().number("revocations")).isGreaterThan(before.number("revocations"));
    assertThat(report().list("secrets")).hasSizeGreaterThan(before.list("secrets").size());
    assertThat(report().list("live")).isEqualTo(before.list("live"));
    assertThat(card.status()).isEqualTo("pending");
    complete(Browser.signIn(link(card))).expect(200);
    assertThat(session.awaitAnswer(1)).isEqualTo("read as [key]");
  }

  @ParameterizedTest
  @MethodSource("vendors")
  @Order(6)
  void aVendorsCliWaitsForConsentAndNeverSeesTheToken(Agent agent) {
    String server = add();
    var arguments = Map.of("key", unique("effect"));
    Call write =
        agent == Agent.CODEX
            ? Call.namespaced("mcp__" + server, "write", arguments)
            : Call.of("mcp__" + server + "__write", arguments);
    Script script = reeve.provider().script(calls(write), say("Done."));
    scripts.add(script);
    Session session = Peers.session(reeve, server, agent.runtime(script), "autonomous");
    int effects = report().list("effects").size();

    complete(Browser.signIn(link(session.park("Write.")))).expect(200);
    complete(Browser.signIn(link(session.awaitCard(2)))).expect(200);

    assertThat(session.awaitAnswer(1)).isEqualTo("Done.");
    assertThat(script.lastPrompt().toolResults())
        .singleElement()
        .asString()
        .contains("write as [key]");
    assertThat(report().list("effects")).hasSize(effects + 1);
  }

  static List<Agent> vendors() {
    return Size.of(
        List.of(Agent.CLAUDE), List.copyOf(EnumSet.complementOf(EnumSet.of(Agent.NATIVE))));
  }

  @Test
  @Order(7)
  void runAsksForTheSignInInline() throws IOException {
    String role = caller(add(), "read").role();
    sessions.removeLast();
    Command run =
        reeve.start(
            "run", "--dir", reeve.machine().newDirectory().toString(), "--role", role, "Read.");
    run.type(Browser.signIn(run.awaitOutput("(http://\\S+/auth\\?\\S+)\\s")));
    assertThat(run.finish().expect(0)).contains("read as [key]");
  }

  @Test
  @Tag("full")
  @Order(8)
  void fortyEightSignInsAtOnceAreAllStored() {
    List<String> addresses = Stream.generate(() -> Browser.signIn(login(add()))).limit(48).toList();

    assertThat(addresses.stream().gather(Gatherers.mapConcurrent(48, this::complete)))
        .allSatisfy(response -> response.expect(200));
  }

  @Test
  @Order(9)
  void afterwardsNoSecretIsAnywhereInClear() throws Exception {
    var local =
        Map.of(
            "name", "local",
            "command", Peers.NODE,
            "args", List.of(Peers.EVERYTHING, "stdio", "--token", ARGUMENT_SECRET),
            "env", Map.of("API_KEY", ENV_SECRET),
            "readOnly", List.of(Peers.MODULES.toString()));
    reeve.api().post("/mcp/servers", local).expect(201);
    assertThat(caller("local", "get-env").complete("Look.")).contains("\"API_KEY\": \"[key]\"");
    // A sign-in that is under way has something in Redis.
    String unfinished = Browser.signIn(login(add()));
    String redis = redis();
    complete(unfinished).expect(200);

    List<String> secrets = new ArrayList<>(List.of(ENV_SECRET, HEADER_SECRET, ARGUMENT_SECRET));
    report().list("secrets").forEach(secret -> secrets.add(secret.node().asString()));
    Map<String, String> places =
        Map.of(
            "PostgreSQL", run("pg_dump", database.replace("jdbc:", "")),
            "Redis", redis,
            "Temporal", histories(),
            "the logs", processes.stream().map(Command::output).toList().toString(),
            "the home", filesUnder(reeve.home()),
            "the prompts", scripts.stream().map(Script::prompts).toList().toString());

    assertThat(secrets).hasSizeGreaterThan(20);
    assertThat(places.get("PostgreSQL")).contains("oauth.tokens.");
    assertThat(places.get("the home")).contains(reeve.token());
    assertThat(redis).contains("oauth:verifier:");
    places.forEach((place, text) ->
        assertThat(secrets)
            .as(place)
            .noneMatch(text::contains)
            .noneMatch(secret -> text.contains(HexFormat.of().formatHex(secret.getBytes(UTF_8)))));
  }

  private String add() {
    String name = unique("s").replace("-", "");
    var headers = Map.of("X-Api-Key", HEADER_SECRET);
    var server = Map.of("name", name, "url", issuer + "/mcp/" + name, "headers", headers);
    reeve.api().post("/mcp/servers", server).expect(201);
    return name;
  }

  private Session caller(String server, String tool) {
    return caller(server, tool, "autonomous");
  }

  /** Its model calls the tool once, and answers with the result. */
  private Session caller(String server, String tool, String profile) {
    var call = Call.of("mcp__" + server + "__" + tool, Map.of("key", unique("effect")));
    Script script =
        reeve
            .provider()
            .script(
                prompt -> prompt.step() == 0 ? calls(call) : say(prompt.toolResults().getLast()));
    scripts.add(script);
    sessions.add(Peers.session(reeve, server, script, profile));
    return sessions.getLast();
  }

  private Card card(String server) {
    return assertThat(reeve.api().cardsAbout(server)).singleElement().actual();
  }

  private String link(Card card) {
    return reeve.api().post("/approvals/" + card.id() + "/link", "").expect(200).text("url");
  }

  private String login(String server) {
    return reeve.api().post("/mcp/servers/" + server + "/login", "").expect(200).text("url");
  }

  private Response complete(String address) {
    return reeve.api().post("/oauth/callback", Map.of("address", address));
  }

  private static String code(String address) {
    return Pattern.compile("code=[^&]+")
        .matcher(address)
        .results()
        .findFirst()
        .orElseThrow()
        .group();
  }

  private Json report() {
    return Json.parse(Browser.open(issuer + "/test/report").body());
  }

  private void sql(String statement) throws SQLException {
    try (var connection = DriverManager.getConnection(database)) {
      connection.createStatement().execute(statement);
    }
  }

  private String redis() {
    String everything =
        "local all = {} for _, key in ipairs(redis.call('keys', '*')) do"
            + " table.insert(all, {key, redis.pcall('get', key)}) end return all";
    return run(
        "redis-cli",
        "-u",
        servers.redisUrl().replace("//:", "//default:"),
        "eval",
        everything,
        "0");
  }

  /** One session of each test, or all of them. Payloads are shown decoded. */
  private String histories() {
    List<Session> chosen =
        Size.of(List.of(sessions.getFirst(), sessions.get(30), sessions.getLast()), sessions);
    return chosen.stream()
        .map(session -> reeve.workflow("show", session, "--detailed"))
        .toList()
        .toString();
  }

  private String run(String program, String... arguments) {
    String path = Tools.from(System.getenv()).program(program).toString();
    return reeve
        .machine()
        .start(Stream.concat(Stream.of(path), Stream.of(arguments)).toList())
        .finish()
        .expect(0);
  }

  /** Files come and go while Reeve runs, so one that cannot be read is no failure. */
  private String filesUnder(Path directory) {
    return reeve
        .machine()
        .run("find", directory.toString(), "-type", "f", "-exec", "cat", "{}", "+")
        .out();
  }
}
