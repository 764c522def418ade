package dev.reeve.base.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hc.client5.http.utils.DateUtils;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.jspecify.annotations.Nullable;

/** A reply whose body is still arriving. It is valid only inside its {@link Http.Reader}. */
public final class Reply {
  private static final int EXCERPT_BYTES = 64 * 1024;

  private final ClassicHttpResponse response;
  private final Body body;

  /** The last argument hears when a read of the body begins, and when it ends. */
  Reply(ClassicHttpResponse response, long maxBytes, Consumer<Boolean> reading) throws IOException {
    var entity = response.getEntity();
    this.response = response;
    body =
        new Body(
            entity == null ? InputStream.nullInputStream() : entity.getContent(),
            maxBytes,
            reading);
  }

  public int status() {
    return response.getCode();
  }

  public boolean succeeded() {
    return status() / 100 == 2;
  }

  public @Nullable String header(String name) {
    var header = response.getFirstHeader(name);
    return header == null ? null : header.getValue();
  }

  public List<String> headers(String name) {
    return Stream.of(response.getHeaders(name)).map(Header::getValue).toList();
  }

  /** The wait that the server asks for, which it may give in seconds or as a date. */
  public @Nullable Duration retryAfter() {
    String value = header("Retry-After");
    if (value == null) {
      return null;
    }
    if (value.matches("\\d{1,9}(\\.\\d+)?")) {
      return Duration.ofMillis(Math.round(Double.parseDouble(value) * 1000));
    }
    Instant date = DateUtils.parseStandardDate(value);
    if (date == null) {
      return null;
    }
    var wait = Duration.between(Instant.now(), date);
    return wait.isNegative() ? Duration.ZERO : wait;
  }

  public boolean hasType(String mediaType) {
    String type = header("Content-Type");
    return type != null && type.toLowerCase(Locale.ROOT).startsWith(mediaType);
  }

  public EventStream events() {
    return new EventStream(body);
  }

  public String text() throws IOException {
    return new String(bytes(), UTF_8);
  }

  public byte[] bytes() throws IOException {
    return body.readAllBytes();
  }

  /** The start of the body, for an error message. The status stands even if the body is lost. */
  public String excerpt() {
    try {
      return new String(body.readNBytes(EXCERPT_BYTES), UTF_8);
    } catch (IOException _) {
      return "";
    }
  }

  boolean ended() {
    return body.ended;
  }

  void discardRest() throws IOException {
    var scrap = new byte[256];
    while (!body.ended) {
      var _ = body.read(scrap);
    }
  }

  private static final class Body extends InputStream {
    private final InputStream source;
    private final long maxBytes;
    private final Consumer<Boolean> reading;
    private long received;
    private boolean ended;

    Body(InputStream source, long maxBytes, Consumer<Boolean> reading) {
      this.reading = reading;
      this.source = source;
      this.maxBytes = maxBytes;
    }

    @Override
    public int read() throws IOException {
      var one = new byte[1];
      return read(one) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      // A socket notices an interrupt only while it waits, which a fast stream never makes it do.
      if (Thread.currentThread().isInterrupted()) {
        throw new IOException("interrupted");
      }
      reading.accept(true);
      int count = ended ? -1 : source.read(buffer, offset, length);
      reading.accept(false);
      ended = count < 0;
      received += Math.max(count, 0);
      if (received > maxBytes) {
        throw new IOException("the reply is larger than " + maxBytes + " bytes");
      }
      return count;
    }
  }
}
