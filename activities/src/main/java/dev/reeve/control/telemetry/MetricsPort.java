package dev.reeve.control.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;

/** Serves metrics and nothing else, so that a process without the API can be scraped too. */
public final class MetricsPort implements AutoCloseable {
  private static final String PATH = "/metrics";

  private final HttpServer server;

  public MetricsPort(String host, int port, Metrics metrics) {
    try {
      server = HttpServer.create(new InetSocketAddress(host, port), 0);
    } catch (IOException e) {
      throw Failure.conflict(
          "port_in_use",
          "Metrics cannot be served on %s:%d: %s. Set REEVE_METRICS_PORT to a free port."
              .formatted(host, port, e.getMessage()));
    }
    server.createContext(PATH, exchange -> answer(exchange, metrics));
    server.setExecutor(Thread::startVirtualThread);
    server.start();
  }

  private static void answer(HttpExchange exchange, Metrics metrics) throws IOException {
    try (exchange) {
      byte[] text;
      // It needs no token, so it gets at most one of the connections that turns need.
      synchronized (metrics) {
        text = metrics.scrape().getBytes(UTF_8);
      }
      exchange.getResponseHeaders().set("Content-Type", Metrics.CONTENT_TYPE);
      exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, text.length);
      exchange.getResponseBody().write(text);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
