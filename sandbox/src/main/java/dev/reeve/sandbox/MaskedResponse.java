package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;

/** Passes one response on to the jail, with placeholders where the host has repeated a secret. */
final class MaskedResponse {
  private static final Pattern STATUS = Pattern.compile("(?s)HTTP/1\\.[01] (\\d{3})( .*)?");
  private static final Set<String> CODINGS = Set.of("gzip", "x-gzip", "deflate");
  private static final Set<String> DROPPED =
      Set.of("connection", "transfer-encoding", "trailer", "upgrade", "alt-svc", "accept-ranges");
  private static final int BUFFER = 32 * 1024;

  private final SwappedRequest request;
  private final HttpWire origin;
  private final HttpWire.Head head;
  private final String status;
  private final long length;
  private final List<String> codings;

  private MaskedResponse(SwappedRequest request, HttpWire origin, HttpWire.Head head)
      throws HttpException, Refusal {
    this.request = request;
    this.origin = origin;
    this.head = head;
    status = head.line().substring("HTTP/1.1 ".length());
    boolean hasBody =
        !request.method().equals("HEAD") && !status.startsWith("204") && !status.startsWith("304");
    length = hasBody ? head.length() : 0;
    codings = head.items("Content-Encoding").stream().filter(it -> !it.equals("identity")).toList();
    if (length != 0 && (codings.size() > 1 || !CODINGS.containsAll(codings))) {
      throw Refusal.unreachable(
          "the answer is compressed in a way that was not asked for, and cannot be checked");
    }
  }

  /** No refusal quotes the host's answer, which may hold a secret. */
  static MaskedResponse read(SwappedRequest request, HttpWire origin) throws IOException, Refusal {
    try {
      while (true) {
        HttpWire.Head head = origin.readHead();
        if (head == null) {
          throw new IOException("The host closed the connection without an answer");
        }
        Matcher line = STATUS.matcher(head.line());
        if (!line.matches() || line.group(1).equals("101")) {
          throw new HttpException();
        }
        if (!line.group(1).startsWith("1")) {
          return new MaskedResponse(request, origin, head);
        }
      }
    } catch (HttpException _) {
      throw Refusal.unreachable("the host's answer is not well-formed HTTP/1");
    }
  }

  boolean endsConnection() {
    return length == HttpWire.UNSTATED || head.asksToClose() || head.line().startsWith("HTTP/1.0");
  }

  void passOn(HttpWire client, Masks masks) throws IOException {
    InputStream body = origin.readBody(length);
    if (length == 0 || codings.isEmpty()) {
      send(client, masks, body, false);
    } else if (request.acceptsGzip()) {
      send(client, masks, decoded(body), true);
      body.transferTo(OutputStream.nullOutputStream());
    } else {
      sendAsStored(client, masks, body);
    }
  }

  /**
   * Some hosts label a .tar.gz as compressed in transit. A client that did not ask for that checks
   * the very bytes, so it gets them, unless they hold a secret. The file has no name once open.
   */
  private void sendAsStored(HttpWire client, Masks masks, InputStream body) throws IOException {
    try (var file =
        FileChannel.open(Files.createTempFile("reeve-", null), READ, WRITE, DELETE_ON_CLOSE)) {
      body.transferTo(Channels.newOutputStream(file));
      boolean holdsSecret =
          masks.copy(
              decoded(Channels.newInputStream(file.position(0))), OutputStream.nullOutputStream());
      InputStream stored = Channels.newInputStream(file.position(0));
      send(client, masks, holdsSecret ? decoded(stored) : stored, holdsSecret);
    }
  }

  private InputStream decoded(InputStream body) throws IOException {
    return codings.contains("deflate")
        ? new InflaterInputStream(new BufferedInputStream(body, BUFFER))
        : new GZIPInputStream(body, BUFFER);
  }

  /** Masking may change a body's length, so that is not stated. */
  private void send(HttpWire client, Masks masks, InputStream body, boolean isDecoded)
      throws IOException {
    var text = new StringBuilder("HTTP/1.1 " + status + "\r\n");
    for (Header header : head.headers()) {
      String name = header.getName().toLowerCase(Locale.ROOT);
      if (!DROPPED.contains(name)
          && !(name.equals("content-length") && length != 0)
          && !(name.equals("content-encoding") && isDecoded)) {
        text.append(header.getName()).append(": ").append(header.getValue()).append("\r\n");
      }
    }
    boolean chunked = length != 0 && !request.isOld();
    text.append(chunked ? "Transfer-Encoding: chunked\r\n" : "");
    text.append(request.isLast() ? "Connection: close\r\n\r\n" : "\r\n");
    client.write(new String(masks.apply(text.toString().getBytes(ISO_8859_1)), ISO_8859_1));
    if (length < 0) {
      // The body of a stream may be long in coming.
      client.flush();
    }
    client.writeBody(chunked, out -> masks.copy(body, out));
  }
}
