package dev.reeve.e2e.work;

import static dev.reeve.e2e.outside.Call.readFile;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.stack.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A Reeve of its own, since the registries' authorities are named in its environment. */
@Tag("work")
class SecretsTest {
  private static final String TOKEN = "npm_Zq81dummyLw04token77Xr5e";
  private static final String PLACEHOLDER = "reeve-placeholder-NPM_TOKEN";
  private static final String ECHO =
      "curl -sS -H \"Authorization: Bearer $NPM_TOKEN\" https://%s/echo";

  private static Reeve reeve;
  private static PrivateRegistry registry;
  private static PrivateRegistry other;

  private Session session;

  @BeforeAll
  static void start() throws IOException, GeneralSecurityException {
    reeve = new Reeve();
    registry = new PrivateRegistry(reeve.machine(), TOKEN);
    other = new PrivateRegistry(reeve.machine(), "another token");
    reeve.machine().environment().put("SSL_CERT_FILE", registry.certificate().toString());
    reeve.machine().environment().put("NODE_EXTRA_CA_CERTS", other.certificate().toString());
    reeve.up();
    Command set = reeve.start("secrets", "set", "NPM_TOKEN");
    set.type("\uFEFF" + TOKEN + "\r");
    assertThat(set.finish().expect(0)).contains("Stored NPM_TOKEN");
  }

  @AfterAll
  static void stop() throws IOException {
    registry.close();
    other.close();
    reeve.close();
  }

  @Test
  void aPrivateRegistryAcceptsTheSecretAndNothingElseEverHoldsIt() throws IOException {
    Path project = reeve.machine().newDirectory();
    Files.writeString(project.resolve("package.json"), "{}");
    Files.writeString(
        project.resolve(".npmrc"),
        "registry=https://%1$s/\n//%1$s/:_authToken=${NPM_TOKEN}\n"
            .formatted(registry.authority()));
    reeve.run("secrets", "rotate-key").expect(0);

    List<String> results =
        results(
            project,
            granted(),
            shell(
                "npm install --no-audit %1$s && node -r %1$s -e 0"
                    .formatted(PrivateRegistry.PACKAGE)),
            shell(ECHO.formatted(other.authority())),
            shell(ECHO.formatted(registry.authority()) + " | tee echo | rev"),
            shell(
                "cat /proc/*/environ /run/reeve/trust/*.pem > seen; env; ls "
                    + reeve.home().resolve("keys")));

    assertThat(results.get(0)).contains("hello from the private package");
    assertThat(registry.authorizations()).contains("Bearer " + TOKEN);
    assertThat(results.get(1)).contains("You sent Bearer " + PLACEHOLDER);
    assertThat(other.authorizations())
        .contains("Bearer " + PLACEHOLDER)
        .noneMatch(it -> it.contains(TOKEN));
    assertThat(results.get(2)).contains(new StringBuilder(PLACEHOLDER).reverse());
    assertThat(results.get(3)).contains("NPM_TOKEN=" + PLACEHOLDER, "No such file");
    assertThat(project.resolve("seen"))
        .content(ISO_8859_1)
        .contains("CERTIFICATE")
        .doesNotContain("PRIVATE KEY");
    assertThat(filesHolding(PLACEHOLDER, project)).contains("echo", "seen");
    assertThat(filesHolding(TOKEN, project)).isEmpty();
    assertNothingKeptHoldsTheSecret();
  }

  @Test
  void gitAndJavaBelieveTheProxyAndTheUsersOwnAuthorities() throws IOException {
    Path project = reeve.machine().newDirectory();
    Files.writeString(
        project.resolve("Fetch.java"),
        """
        void main(String[] hosts) throws Exception {
          URI proxy = URI.create(System.getenv("HTTPS_PROXY"));
          var via = new java.net.Proxy(java.net.Proxy.Type.HTTP,
              new InetSocketAddress(proxy.getHost(), proxy.getPort()));
          for (String host : hosts) {
            URI.create("https://" + host + "/echo").toURL().openConnection(via).getInputStream().transferTo(System.out);
          }
        }
        """);

    List<String> results =
        results(
            project,
            granted(),
            shell("git ls-remote https://me:$NPM_TOKEN@" + registry.authority() + "/repository"),
            shell(
                "%s Fetch.java %s %s"
                    .formatted(tool("java"), registry.authority(), other.authority())));

    assertThat(results.get(0)).contains("refs/heads/private");
    assertThat(results.get(1)).contains("You sent null\nYou sent null\n");
  }

  @Test
  void aRoleWithoutSecretsHasNoPlaceholderAndDoesNotBelieveReevesAuthority() {
    Call subjects =
        shell(
            "openssl crl2pkcs7 -nocrl -certfile $SSL_CERT_FILE | openssl pkcs7 -print_certs -noout | grep -E 'Reeve|localhost'");

    List<String> results =
        results(
            reeve.machine().newDirectory(),
            "network: [\"" + registry.authority() + "\"]",
            shell(ECHO.formatted(registry.authority()).replace("$NPM_TOKEN", "[$NPM_TOKEN]")),
            subjects);

    assertThat(results.get(0)).contains("You sent Bearer []");
    assertThat(results.get(1)).contains("localhost").doesNotContain("Reeve");
    assertThat(results(reeve.machine().newDirectory(), granted(), subjects).getFirst())
        .contains("Reeve");
  }

  @Test
  void aCopyThatTheUserLeftInTheWorkspaceIsHiddenFromTheModelAndTheRecord() throws IOException {
    Path project = reeve.machine().newDirectory();
    Files.writeString(project.resolve("notes"), "the token is " + TOKEN + "\n");

    List<String> results =
        results(
            project,
            "",
            readFile("notes"),
            shell("base64 -w0 notes"),
            shell("seq 5000; cat notes; seq 5000"));

    assertThat(results.subList(0, 2)).allMatch(result -> result.contains(PLACEHOLDER));
    String artifact = reeve.api().list(session.path() + "/artifacts").getFirst().text("id");
    assertThat(reeve.api().get("/artifacts/" + artifact).body())
        .contains(PLACEHOLDER)
        .doesNotContain(TOKEN);
    assertNothingKeptHoldsTheSecret();
  }

  @Test
  void secretsAreListedAndRemovedAndNoAnswerRepeatsAValue() {
    var body = Map.of("name", "SPARE", "value", "spare-value-1234");
    assertThat(reeve.api().post("/secrets", body).expect(200).toString()).doesNotContain("1234\"");
    assertThat(reeve.run("secrets", "list", "--json").expect(0))
        .contains("SPARE", "NPM_TOKEN")
        .doesNotContain("spare-value", TOKEN);
    for (String bad : List.of("{\"value\": %s}", "{\"%s\": 1}", "{\"name\": \"%s\"}", "%s")) {
      assertThat(reeve.api().post("/secrets", bad.formatted(TOKEN)).expect(400).toString())
          .doesNotContain("Zq81");
    }
    Command.Exit inArguments = reeve.run("secrets", "set", "SPARE", TOKEN);
    assertThat(inArguments.expect(1) + inArguments.err())
        .contains("only the name")
        .doesNotContain(TOKEN);

    reeve.run("secrets", "rm", "SPARE").expect(0);

    reeve.api().delete("/secrets/SPARE").expectProblem(404, "secret_not_found");
    assertThat(
            results(reeve.machine().newDirectory(), "secrets: { SPARE: [a.test] }", shell("true"))
                .getFirst())
        .contains("reeve secrets set SPARE");
  }

  private static String granted() {
    return "profile: autonomous\nnetwork: [\"%s\"]\nsecrets: { NPM_TOKEN: [\"%s\"] }"
        .formatted(other.authority(), registry.authority());
  }

  private List<String> results(Path project, String settings, Call... calls) {
    Script script = reeve.provider().script(calls(calls), say("Done."));
    session = reeve.session(script, settings).in(project);
    session.complete("Work.");
    assertThat(script.lastPrompt().body().toString()).doesNotContain(TOKEN);
    return script.lastPrompt().toolResults();
  }

  /** The home holds the logs, the sessions' files, and those of all three servers. */
  private void assertNothingKeptHoldsTheSecret() {
    String history =
        Json.parse(
                reeve.workflow("show", session, "--output", "json", "--no-json-shorthand-payloads"))
            .node()
            .findValues("data")
            .stream()
            .map(data -> new String(Base64.getDecoder().decode(data.asString()), UTF_8))
            .collect(joining());
    assertThat(history).contains(session.id()).doesNotContain(TOKEN);
    assertThat(session.journal().toString()).contains(PLACEHOLDER).doesNotContain(TOKEN);
    assertThat(reeve.server().output()).doesNotContain(TOKEN);
    assertThat(filesHolding(PLACEHOLDER, reeve.home())).contains("pg_wal");
    assertThat(filesHolding(TOKEN, reeve.home())).isEmpty();
    assertThat(filesHolding(PrivateRegistry.base64(TOKEN.getBytes(UTF_8)), reeve.home())).isEmpty();
  }

  /** Snapshots are left out, since they must restore the user's own files exactly. */
  private static String filesHolding(String text, Path directory) {
    return reeve
        .machine()
        .run(tool("rg"), "-uuu", "--glob=!snapshots", "-alF", text, directory.toString())
        .out();
  }

  private static String tool(String name) {
    return Tools.from(System.getenv()).program(name).toString();
  }
}
