package dev.reeve.e2e.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Loopback;
import dev.reeve.e2e.rig.Machine;
import dev.reeve.stack.Tools;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** An npm registry on loopback, with a certificate of its own, that serves only its token. */
public final class PrivateRegistry implements AutoCloseable {
  static final String PACKAGE = "company-greeting";

  private static final String SET_UP =
      """
      set -e; cd "$1"; PATH=$2:$PATH
      openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost \
        -addext subjectAltName=DNS:localhost -keyout key.pem -out certificate.pem
      openssl pkcs12 -export -inkey key.pem -in certificate.pem -passout pass:test -out server.p12
      cat key.pem certificate.pem > both.pem
      mkdir package
      echo '{"name": "company-greeting", "version": "1.0.0"}' > package/package.json
      echo 'console.log("hello from the private package")' > package/index.js
      tar czf package.tgz package
      """;

  private final List<String> authorizations = new CopyOnWriteArrayList<>();
  private final Path directory;
  private final String token;
  private final byte[] tarball;
  private final String integrity;
  private final HttpsServer server;

  public PrivateRegistry(Machine machine, String token)
      throws IOException, GeneralSecurityException {
    this.token = token;
    directory = machine.newDirectory();
    String tools = Tools.from(System.getenv()).prefix().resolve("bin").toString();
    machine.run("/bin/bash", "-c", SET_UP, "bash", directory.toString(), tools).expect(0);
    tarball = Files.readAllBytes(directory.resolve("package.tgz"));
    integrity = "sha512-" + base64(MessageDigest.getInstance("SHA-512").digest(tarball));

    char[] password = "test".toCharArray();
    var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(KeyStore.getInstance(directory.resolve("server.p12").toFile(), password), password);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    server = HttpsServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    server.createContext("/", this::answer);
    server.start();
  }

  static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  public String authority() {
    return "localhost:" + server.getAddress().getPort();
  }

  /** As some people keep it: in one file with its key. */
  public Path certificate() {
    return directory.resolve("both.pem");
  }

  public List<String> authorizations() {
    return List.copyOf(authorizations);
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String seen = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
      authorizations.add(seen);
      String path = exchange.getRequestURI().getPath();
      if (path.equals("/echo")) {
        Loopback.respond(exchange, 200, "text/plain", "You sent " + seen + "\n");
      } else if (!seen.equals("Bearer " + token)
          && !seen.equals("Basic " + base64(("me:" + token).getBytes(UTF_8)))) {
        exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"company\"");
        Loopback.respond(exchange, 401, "application/json", "{}");
      } else if (path.equals("/repository/info/refs")) {
        Loopback.respond(exchange, 200, "text/plain", "1".repeat(40) + "\trefs/heads/private\n");
      } else if (path.equals("/" + PACKAGE)) {
        Loopback.respond(exchange, 200, "application/json", description());
      } else if (path.equals("/package.tgz")) {
        exchange.sendResponseHeaders(200, tarball.length);
        exchange.getResponseBody().write(tarball);
      } else {
        Loopback.respond(exchange, 404, "application/json", "{}");
      }
    }
  }

  private String description() {
    var dist = Map.of("tarball", "https://" + authority() + "/package.tgz", "integrity", integrity);
    var version = Map.of("name", PACKAGE, "version", "1.0.0", "dist", dist);
    return Json.write(
        Map.of(
            "name", PACKAGE,
            "dist-tags", Map.of("latest", "1.0.0"),
            "versions", Map.of("1.0.0", version)));
  }
}
