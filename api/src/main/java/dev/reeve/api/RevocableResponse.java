package dev.reeve.api;

import dev.reeve.base.redis.Bus;
import dev.reeve.record.access.Tokens;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.catalina.connector.ClientAbortException;

/**
 * A response that takes no more bytes once its named token is revoked, whatever its route: a
 * stream, a download, or the end of a long wait.
 */
final class RevocableResponse extends HttpServletResponseWrapper implements AutoCloseable {
  /** For when the notice of a revocation is lost. */
  private static final Duration TRUST_FOR = Duration.ofSeconds(1);

  private final Tokens tokens;
  private final String token;
  private final AtomicBoolean doubted = new AtomicBoolean();
  private final Bus.Subscription revocations;
  private long checkedAt = System.nanoTime();
  private boolean revoked;

  RevocableResponse(HttpServletResponse response, Tokens tokens, String token) {
    super(response);
    this.tokens = tokens;
    this.token = token;
    revocations = tokens.onRevocation(() -> doubted.set(true));
  }

  /** Whether it has refused any bytes. */
  boolean isCutOff() {
    return revoked;
  }

  @Override
  public ServletOutputStream getOutputStream() throws IOException {
    ServletOutputStream out = super.getOutputStream();
    return new ServletOutputStream() {
      @Override
      public void write(int value) throws IOException {
        check();
        out.write(value);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        check();
        out.write(bytes, offset, length);
      }

      @Override
      public void flush() throws IOException {
        check();
        out.flush();
      }

      @Override
      public boolean isReady() {
        return out.isReady();
      }

      @Override
      public void setWriteListener(WriteListener listener) {
        out.setWriteListener(listener);
      }
    };
  }

  @Override
  public void close() {
    revocations.close();
  }

  private void check() throws IOException {
    long now = System.nanoTime();
    if (!revoked && (doubted.getAndSet(false) || now - checkedAt > TRUST_FOR.toNanos())) {
      revoked = tokens.bearerOf(token).isEmpty();
      checkedAt = now;
    }
    if (revoked) {
      throw new ClientAbortException("The token is revoked");
    }
  }
}
