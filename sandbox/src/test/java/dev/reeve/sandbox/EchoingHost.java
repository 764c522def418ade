package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPOutputStream;
import javax.net.ssl.SSLContext;

/** A server on loopback that repeats a request's Authorization header in every way it can. */
final class EchoingHost implements AutoCloseable {
  static final byte[] DOWNLOAD = new byte[1 << 20];

  static {
    new Random(1).nextBytes(DOWNLOAD);
  }

  final List<String> authorizations = new CopyOnWriteArrayList<>();
  final List<String> sites = new CopyOnWriteArrayList<>();
  private final HttpServer server;

  /** Plain HTTP if {@code tls} is null. */
  EchoingHost(SSLContext tls) throws IOException {
    var address = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
    server = tls == null ? HttpServer.create(address, 0) : HttpsServer.create(address, 0);
    if (server instanceof HttpsServer secure) {
      secure.setHttpsConfigurator(new HttpsConfigurator(tls));
    }
    server.createContext("/", this::answer);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  static byte[] gzip(byte[] bytes) throws IOException {
    var packed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  private void answer(HttpExchange exchange) throws IOException {
    String seen = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
    authorizations.add(seen);
    sites.add(exchange.getRequestHeaders().getFirst("Host"));
    byte[] upload = exchange.getRequestBody().readAllBytes();
    byte[] echo =
        (seen + " " + Base64.getEncoder().encodeToString(seen.getBytes(UTF_8)) + "\n")
            .getBytes(UTF_8);
    exchange.getResponseHeaders().set("X-Seen", seen);
    switch (exchange.getRequestURI().getPath()) {
      case "/download" -> send(exchange, "X-Plain", "", DOWNLOAD);
      case "/mirror" -> send(exchange, "X-Plain", "", upload);
      case "/gzip" -> send(exchange, "Content-Encoding", "gzip", gzip(echo));
      case "/archive" -> send(exchange, "Content-Encoding", "gzip", gzip(new byte[1000]));
      case "/brotli" -> send(exchange, "Content-Encoding", "br", echo);
      case "/close" -> send(exchange, "Connection", "close", echo);
      case "/unchanged" -> exchange.sendResponseHeaders(304, -1);
      case "/cut" -> {
        exchange.sendResponseHeaders(200, 1000);
        exchange.getResponseBody().write(echo);
      }
      case "/drip" -> {
        exchange.sendResponseHeaders(200, 0);
        OutputStream out = exchange.getResponseBody();
        for (byte next : echo) {
          out.write(next);
          out.flush();
        }
      }
      default -> send(exchange, "X-Plain", "", echo);
    }
    exchange.close();
  }

  private static void send(HttpExchange exchange, String header, String value, byte[] body)
      throws IOException {
    exchange.getResponseHeaders().set(header, value);
    exchange.sendResponseHeaders(200, body.length);
    exchange.getResponseBody().write(body);
  }
}
