package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.hc.core5.http.ContentLengthStrategy;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.ProtocolException;
import org.apache.hc.core5.http.impl.io.AbstractMessageParser;
import org.apache.hc.core5.http.impl.io.ChunkedInputStream;
import org.apache.hc.core5.http.impl.io.ChunkedOutputStream;
import org.apache.hc.core5.http.impl.io.ContentLengthInputStream;
import org.apache.hc.core5.http.impl.io.IdentityInputStream;
import org.apache.hc.core5.http.impl.io.SessionInputBufferImpl;
import org.apache.hc.core5.http.impl.io.SessionOutputBufferImpl;
import org.apache.hc.core5.http.message.LazyLineParser;
import org.apache.hc.core5.util.CharArrayBuffer;
import org.jspecify.annotations.Nullable;

/** One side of an HTTP/1 connection. In its text, each character stands for a byte. */
final class HttpWire {
  static final long CHUNKED = ContentLengthStrategy.CHUNKED;
  static final long UNSTATED = ContentLengthStrategy.UNDEFINED;

  private static final int BUFFER = 32 * 1024;
  private static final int MOST_HEADERS = 200;

  /** The first line of a request or response, and its headers. */
  record Head(String line, List<Header> headers) {
    /** The items of a header that is a list, in lower case. */
    List<String> items(String name) {
      return headers.stream()
          .filter(header -> header.getName().equalsIgnoreCase(name))
          .flatMap(header -> Arrays.stream(header.getValue().split(",", -1)))
          .map(item -> item.strip().toLowerCase(Locale.ROOT))
          .filter(item -> !item.isEmpty())
          .toList();
    }

    /** The length of the body, {@link #CHUNKED} or {@link #UNSTATED}. */
    long length() throws ProtocolException {
      List<String> codings = items("Transfer-Encoding");
      List<String> lengths = items("Content-Length").stream().distinct().toList();
      if (codings.equals(List.of("chunked"))) {
        return CHUNKED;
      }
      if (!codings.isEmpty()
          || lengths.size() > 1
          || !lengths.stream().allMatch(length -> length.matches("\\d{1,18}"))) {
        throw new ProtocolException("The length of the body is unclear");
      }
      return lengths.isEmpty() ? UNSTATED : Long.parseLong(lengths.getFirst());
    }

    boolean asksToClose() {
      return items("Connection").contains("close");
    }
  }

  private final InputStream in;
  private final OutputStream out;
  private final SessionInputBufferImpl received =
      new SessionInputBufferImpl(BUFFER, ProxyRequest.HEAD_LIMIT);

  HttpWire(InputStream in, OutputStream out) {
    this.in = in;
    this.out = new BufferedOutputStream(out, BUFFER);
  }

  /** Null if the other side has closed the connection. */
  @Nullable Head readHead() throws IOException, HttpException {
    var line = new CharArrayBuffer(128);
    if (received.readLine(line, in) < 0) {
      return null;
    }
    Header[] headers =
        AbstractMessageParser.parseHeaders(
            received, in, MOST_HEADERS, ProxyRequest.HEAD_LIMIT, LazyLineParser.INSTANCE);
    return new Head(line.toString(), Stream.of(headers).toList());
  }

  InputStream readBody(long length) {
    if (length == CHUNKED) {
      return new ChunkedInputStream(received, in);
    }
    return length == UNSTATED
        ? new IdentityInputStream(received, in)
        : new ContentLengthInputStream(received, in, length);
  }

  void write(CharSequence text) throws IOException {
    out.write(text.toString().getBytes(ISO_8859_1));
  }

  /** Writes a body. */
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /** A body that fails is left unfinished, so that the other side does not take it as whole. */
  void writeBody(boolean chunked, Content content) throws IOException {
    if (chunked) {
      var chunks = new ChunkedOutputStream(new SessionOutputBufferImpl(BUFFER), out, 2048);
      content.writeTo(chunks);
      chunks.close();
    } else {
      content.writeTo(out);
    }
    flush();
  }

  void flush() throws IOException {
    out.flush();
  }
}
