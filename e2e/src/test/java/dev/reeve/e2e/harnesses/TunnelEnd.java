package dev.reeve.e2e.harnesses;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.reeve.e2e.rig.Launcher;
import dev.reeve.e2e.rig.Machine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * An HTTPS proxy whose every tunnel ends at one port of loopback. Claude Code takes no other
 * address to log in at, but it does take a proxy.
 */
final class TunnelEnd implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
  private static final String SET_UP =
      """
      set -e; cd "$1"; PATH=$2:$PATH
      openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=scripted \
        -addext subjectAltName=DNS:platform.claude.com,DNS:api.anthropic.com \
        -keyout key.pem -out certificate.pem
      openssl pkcs12 -export -inkey key.pem -in certificate.pem -passout pass:test -out server.p12
      """;

  private final ServerSocket listener = new ServerSocket(0, 50, LOOPBACK);
  private final SSLContext tls = SSLContext.getInstance("TLS");
  private final int port;

  /** Makes it the proxy of what the machine starts. */
  TunnelEnd(Machine machine, int port) throws IOException, GeneralSecurityException {
    this.port = port;
    Path directory = machine.newDirectory();
    String tools = Launcher.tools().prefix().resolve("bin").toString();
    machine.run("/bin/bash", "-c", SET_UP, "bash", directory.toString(), tools).expect(0);
    char[] password = "test".toCharArray();
    var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(KeyStore.getInstance(directory.resolve("server.p12").toFile(), password), password);
    tls.init(keys.getKeyManagers(), null, null);
    machine.environment().put("HTTPS_PROXY", "http://127.0.0.1:" + listener.getLocalPort());
    machine.environment().put("NO_PROXY", "127.0.0.1");
    machine
        .environment()
        .put("NODE_EXTRA_CA_CERTS", directory.resolve("certificate.pem").toString());
    Thread.startVirtualThread(this::accept);
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Thread.startVirtualThread(() -> serve(client));
      }
    } catch (IOException _) {
      // Closed by the test.
    }
  }

  private void serve(Socket client) {
    try (client;
        var origin = new Socket(LOOPBACK, port)) {
      var head = new StringBuilder();
      for (int next;
          !head.toString().endsWith("\r\n\r\n") && (next = client.getInputStream().read()) >= 0; ) {
        head.append((char) next);
      }
      client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(US_ASCII));
      Socket secure = tls.getSocketFactory().createSocket(client, null, true);
      Thread.startVirtualThread(() -> copy(origin, secure));
      copy(secure, origin);
    } catch (IOException _) {
      // The client has gone.
    }
  }

  private static void copy(Socket from, Socket to) {
    try {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException _) {
      // One side has hung up.
    }
  }
}
