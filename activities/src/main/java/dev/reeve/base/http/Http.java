package dev.reeve.base.http;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.io.HttpClientConnectionManager;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.TlsSocketStrategy;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.io.SocketConfig;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/**
 * The one HTTP client. It works on the calling thread and sends each request at most once: a retry
 * or a redirect could repeat an effect, or carry a key to another host.
 */
public final class Http implements AutoCloseable {
  private static final Timeout CONNECT_TIMEOUT = Timeout.ofSeconds(10);
  private static final int MAX_CONNECTIONS = 10_000;

  /** Node and uvicorn close after five idle seconds, and a request must not cross that close. */
  private static final TimeValue KEEP_ALIVE = TimeValue.ofSeconds(4);

  /** The check for a closed connection waits a millisecond, so a busy one goes without. */
  private static final TimeValue CHECK_AFTER = TimeValue.ofMilliseconds(200);

  /** Reads a reply, as far as it needs to. */
  public interface Reader<T, E extends Exception> {
    T read(Reply reply) throws IOException, E;
  }

  /**
   * What one exchange may take.
   *
   * @param silence the longest wait for the next byte of the reply
   */
  public record Limits(Duration silence, Duration total, long replyBytes) {}

  /** Loaded on first use, since reading the trust store slows the start. */
  private static final class Tls {
    static final TlsSocketStrategy STRATEGY = DefaultClientTlsStrategy.createSystemDefault();
  }

  private final CloseableHttpClient client;
  private final RequestConfig defaults;

  public Http(Map<String, String> environment) {
    var proxies = new Proxies(environment);
    defaults =
        RequestConfig.custom()
            .setProtocolUpgradeEnabled(false)
            .setResponseTimeout(Timeout.DISABLED)
            .setAuthenticationEnabled(proxies.needLogin())
            .setConnectionRequestTimeout(CONNECT_TIMEOUT)
            .build();
    client =
        HttpClients.custom()
            .setConnectionManager(pool())
            .setRoutePlanner(proxies)
            .setDefaultCredentialsProvider(proxies.logins())
            .setKeepAliveStrategy((_, _) -> KEEP_ALIVE)
            .evictIdleConnections(TimeValue.ofMinutes(1))
            .setUserAgent("reeve")
            .disableAutomaticRetries()
            .disableRedirectHandling()
            .disableCookieManagement()
            .disableContentCompression()
            .disableConnectionState()
            .disableAuthCaching()
            .build();
  }

  /** Interrupting the calling virtual thread closes the connection at once. */
  public <T, E extends Exception> T send(JsonRequest json, Limits limits, Reader<T, E> reader)
      throws HttpFailure, InterruptedException, E {
    return new Exchange(json, defaults, limits).run(client, reader);
  }

  @Override
  public void close() {
    client.close(CloseMode.IMMEDIATE);
  }

  private static HttpClientConnectionManager pool() {
    var framing = Http1Config.custom().setMaxLineLength(64 * 1024).setMaxHeaderCount(200).build();
    return PoolingHttpClientConnectionManagerBuilder.create()
        .setMaxConnTotal(MAX_CONNECTIONS)
        .setMaxConnPerRoute(MAX_CONNECTIONS)
        .setConnectionFactory(
            ManagedHttpClientConnectionFactory.builder().http1Config(framing).build())
        .setTlsSocketStrategy((socket, host, port, attachment, context) ->
            Tls.STRATEGY.upgrade(socket, host, port, attachment, context))
        .setDefaultSocketConfig(
            SocketConfig.custom().setTcpNoDelay(true).setSoTimeout(CONNECT_TIMEOUT).build())
        .setDefaultConnectionConfig(
            ConnectionConfig.custom()
                .setConnectTimeout(CONNECT_TIMEOUT)
                .setValidateAfterInactivity(CHECK_AFTER)
                .build())
        .build();
  }
}
