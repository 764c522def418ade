package dev.reeve.sandbox;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.HttpException;

/** One request of a jailed program to a {@link HostService}, and the means to answer it. */
public final class HostExchange {
  /** Twice what Anthropic takes, which leaves room for a conversation with images. */
  public static final int MAX_BODY = 64 << 20;

  private static final Pattern LINE = Pattern.compile("([A-Z]+) (/[!-~]*) HTTP/1\\.1");

  private final HttpWire wire;
  private final String method;
  private final String target;
  private final Map<String, String> headers = new TreeMap<>();
  private byte[] body = {};
  private boolean answered;
  private boolean streaming;

  private HostExchange(HttpWire wire, HttpWire.Head head) throws ProtocolException {
    Matcher line = LINE.matcher(head.line());
    if (!line.matches()) {
      throw new ProtocolException("The request is not HTTP/1.1");
    }
    this.wire = wire;
    method = line.group(1);
    target = line.group(2);
    for (var header : head.headers()) {
      headers.merge(
          header.getName().toLowerCase(Locale.ROOT), header.getValue(), (a, b) -> a + ", " + b);
    }
  }

  /** Serves one connection until either side ends it. The caller then closes it. */
  static void serve(InputStream in, OutputStream out, HostService service) throws IOException {
    var wire = new HttpWire(in, out);
    try {
      HttpWire.Head head;
      do {
        head = wire.readHead();
      } while (head != null
          && new HostExchange(wire, head).run(head.length(), service)
          && !head.asksToClose());
    } catch (HttpException _) {
      throw new ProtocolException("The request's headers are not well formed");
    }
  }

  public String method() {
    return method;
  }

  /** The path, with its query. */
  public String target() {
    return target;
  }

  /** By their names in lower case. */
  public Map<String, String> headers() {
    return Collections.unmodifiableMap(headers);
  }

  public byte[] body() {
    return body;
  }

  /** Sends a whole answer. */
  public void respond(int status, Map<String, String> fields, byte[] content) throws IOException {
    writeHead(status, fields, "Content-Length: " + content.length);
    wire.writeBody(false, out -> out.write(content));
  }

  /** Begins an answer that ends when the service returns. Each write is sent at once. */
  public OutputStream stream(int status, Map<String, String> fields) throws IOException {
    writeHead(status, fields, "Transfer-Encoding: chunked");
    streaming = true;
    return new OutputStream() {
      @Override
      public void write(int next) throws IOException {
        write(new byte[] {(byte) next});
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        if (length > 0) {
          wire.write(Integer.toHexString(length) + "\r\n");
          wire.writeBody(false, out -> out.write(bytes, offset, length));
          wire.write("\r\n");
          wire.flush();
        }
      }
    };
  }

  /** Says whether the connection can take another request. */
  private boolean run(long length, HostService service) throws IOException {
    if ("100-continue".equalsIgnoreCase(headers.get("expect")) && length <= MAX_BODY) {
      wire.write("HTTP/1.1 100 Continue\r\n\r\n");
      wire.flush();
    }
    if (length != HttpWire.UNSTATED && length <= MAX_BODY) {
      body = wire.readBody(length).readNBytes(MAX_BODY + 1);
    }
    if (length > MAX_BODY || body.length > MAX_BODY) {
      respond(413, Map.of("Connection", "close"), new byte[0]);
      return false;
    }
    service.serve(this);
    if (!answered) {
      respond(404, Map.of(), new byte[0]);
    } else if (streaming) {
      wire.write("0\r\n\r\n");
      wire.flush();
    }
    return true;
  }

  private void writeHead(int status, Map<String, String> fields, String framing)
      throws IOException {
    answered = true;
    var head = new StringBuilder("HTTP/1.1 " + status + " \r\n");
    fields.forEach((name, value) ->
        head.append(name).append(": ").append(value.replaceAll("[\r\n]", " ")).append("\r\n"));
    wire.write(head.append(framing).append("\r\n\r\n"));
  }
}
