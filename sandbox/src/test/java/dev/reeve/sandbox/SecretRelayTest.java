package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real curl in real jails, against servers of the test's own on loopback. */
@Timeout(60)
@Execution(ExecutionMode.SAME_THREAD)
class SecretRelayTest {
  private static final String SECRET = "s3cret/value+0123456789";
  private static final String HELD = "the-placeholder";
  private static final String ECHO = "Bearer " + HELD + " " + base64("Bearer " + HELD) + "\n";

  private static Authority reeves;
  private static Authority companys;
  private static Interception interception;

  private final List<EchoingHost> hosts = new ArrayList<>();
  private final List<Integer> granted = new CopyOnWriteArrayList<>();
  private final List<String> asked = new CopyOnWriteArrayList<>();
  private final List<String> refused = new CopyOnWriteArrayList<>();
  private Machine machine;

  @BeforeAll
  static void makeAuthorities() throws IOException, GeneralSecurityException {
    reeves = new Authority(Authority.generate());
    companys = new Authority(Authority.generate());
    KeyStore trusted = KeyStore.getInstance("JKS");
    trusted.load(null, null);
    trusted.setCertificateEntry("company", companys.certificate());
    var managers = TrustManagerFactory.getInstance("PKIX");
    managers.init(trusted);
    SSLContext upstream = SSLContext.getInstance("TLS");
    upstream.init(null, managers.getTrustManagers(), null);
    interception =
        new Interception(
            List.of(new Interception.Credential(HELD, () -> SECRET, false)),
            () -> new Interception.Tls(reeves, upstream));
  }

  @BeforeEach
  void setUp(@TempDir Path root) throws IOException, GeneralSecurityException {
    machine = new Machine(root);
    Files.writeString(machine.workspace.resolve("reeve.pem"), pem(reeves));
    Files.writeString(machine.workspace.resolve("company.pem"), pem(companys));
    machine.network =
        new Network.Allowlist(
            List.of("localhost"),
            new Network.Hook() {
              @Override
              public Optional<String> objection(String host, int port) {
                asked.add(host + ":" + port);
                return Optional.empty();
              }

              @Override
              public Optional<Interception> interception(String host, int port) {
                return Optional.of(interception)
                    .filter(_ -> host.equals("localhost") && granted.contains(port));
              }

              @Override
              public void refused(String host, int port, String reason) {
                refused.add(reason);
              }
            });
  }

  @AfterEach
  void tearDown() {
    hosts.forEach(EchoingHost::close);
  }

  @ParameterizedTest
  @CsvSource({"https,'',1", "http,--proxytunnel,1", "http,'',5"})
  void everyRequestGainsTheSecretAndNoAnswerHoldsIt(String scheme, String option, int connections)
      throws Exception {
    EchoingHost host = granted(scheme.equals("https") ? companys.serverFor("localhost") : null);
    String url = scheme + "://localhost:" + host.port();

    String output =
        curl(option + " -D heads --compressed '" + url + "/{echo,close,drip,unchanged,gzip}'");

    assertThat(output).isEqualTo(ECHO.repeat(4));
    assertThat(host.authorizations).hasSize(5).containsOnly("Bearer " + SECRET);
    assertThat(machine.workspace.resolve("heads"))
        .content()
        .containsIgnoringCase("X-Seen: Bearer " + HELD)
        .doesNotContain(SECRET);
    assertThat(asked).hasSize(connections);
  }

  @Test
  void aLoginIsSwappedAndAForwardedPortCountsAsLocalhost() throws Exception {
    EchoingHost host = granted(companys.serverFor("localhost"));
    machine.hostPorts.add(host.port());
    String login = "Basic " + base64("me:" + HELD);

    String output =
        machine.succeeds(
            "curl -sS --noproxy '*' --cacert reeve.pem -u me:%s https://localhost:%d/"
                .formatted(HELD, host.port()));

    assertThat(host.authorizations).containsExactly("Basic " + base64("me:" + SECRET));
    assertThat(output).isEqualTo(login + " " + base64(login) + "\n");
    assertThat(asked).containsExactly("localhost:" + host.port());
  }

  @Test
  void anotherHostKeepsItsOwnTlsAndSeesThePlaceholder() throws Exception {
    EchoingHost host = granted(companys.serverFor("localhost"));
    var other = new EchoingHost(companys.serverFor("localhost"));
    hosts.add(other);

    curl("--cacert company.pem -H 'Host: localhost:%d' %s".formatted(host.port(), url(other, "/")));
    curl("-H 'Host: localhost:%d' %s".formatted(other.port(), url(host, "/")));
    curl("-H 'Host: other.test' " + url(host, "/"));
    String byUrl = curl("--request-target " + url(other, "/") + " " + url(host, "/"));

    assertThat(other.authorizations).containsExactly("Bearer " + HELD);
    assertThat(host.sites).hasSize(2).containsOnly("localhost:" + host.port());
    assertThat(byUrl).contains("only HTTP/1 requests for a path");
  }

  @Test
  void aHostWithAnUnknownAuthorityOrAnotherNameIsSentNothing() throws Exception {
    for (SSLContext tls : List.of(reeves.serverFor("localhost"), companys.serverFor("a.test"))) {
      EchoingHost host = granted(tls);

      assertThat(curl(url(host, "/"))).contains("TLS with the host failed");
      assertThat(host.authorizations).isEmpty();
    }
    assertThat(refused).hasSize(2);
  }

  @Test
  void bodiesArriveWholeOrVisiblyCut() throws Exception {
    EchoingHost host = granted(companys.serverFor("localhost"));

    curl("-o down " + url(host, "/download"));
    curl("-o back --data-binary @down " + url(host, "/mirror"));
    curl("-o chunked -T - " + url(host, "/mirror") + " < down");
    curl("-o old --http1.0 " + url(host, "/download"));
    curl("-o archive " + url(host, "/archive"));

    for (String file : List.of("down", "back", "chunked", "old")) {
      assertThat(Files.readAllBytes(machine.workspace.resolve(file)))
          .isEqualTo(EchoingHost.DOWNLOAD);
    }
    assertThat(machine.workspace.resolve("archive"))
        .hasBinaryContent(EchoingHost.gzip(new byte[1000]));
    assertThat(curl(url(host, "/cut") + " || echo cut short")).endsWith("cut short\n");
  }

  @Test
  void compressionThatWasNotAskedForHidesNothing() throws Exception {
    EchoingHost host = granted(companys.serverFor("localhost"));

    assertThat(curl(url(host, "/gzip"))).isEqualTo(ECHO);
    assertThat(curl(url(host, "/brotli"))).contains("cannot be checked").doesNotContain(SECRET);
  }

  @Test
  void aConnectionThatLayIdleIsStillUsable() throws Exception {
    EchoingHost host = granted(companys.serverFor("localhost"));

    assertThat(curl("--rate 3/s " + url(host, "/{1,2}"))).isEqualTo(ECHO.repeat(2));
    assertThat(asked).hasSize(1);
  }

  private EchoingHost granted(SSLContext tls) throws IOException {
    var host = new EchoingHost(tls);
    hosts.add(host);
    granted.add(host.port());
    return host;
  }

  private String curl(String arguments) throws InterruptedException {
    return machine.succeeds(
        "curl -sS --cacert reeve.pem -H 'Authorization: Bearer " + HELD + "' " + arguments);
  }

  private static String url(EchoingHost host, String path) {
    return "https://localhost:" + host.port() + path;
  }

  private static String pem(Authority authority) throws GeneralSecurityException {
    return "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
        .formatted(Base64.getMimeEncoder().encodeToString(authority.certificate().getEncoded()));
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
