package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.Map;
import org.apache.hc.core5.http.HttpException;

/** An HTTP request of the host to a server in a jail, on a connection of its own. */
public record JailRequest(
    int port, String method, String target, Map<String, String> headers, String body) {
  /** Closing the body hangs up. */
  public record Reply(int status, InputStream body) {}

  Reply exchange(SocketChannel server, Runnable hangUp) throws IOException {
    var wire = new HttpWire(Channels.newInputStream(server), Channels.newOutputStream(server));
    byte[] content = body.getBytes(UTF_8);
    wire.write("%s %s HTTP/1.1\r\nHost: 127.0.0.1:%d\r\n".formatted(method, target, port));
    for (Map.Entry<String, String> header : headers.entrySet()) {
      wire.write(header.getKey() + ": " + header.getValue() + "\r\n");
    }
    wire.write("Content-Length: " + content.length + "\r\n\r\n");
    wire.writeBody(false, out -> out.write(content));
    try {
      return reply(wire, hangUp);
    } catch (HttpException e) {
      throw new IOException(e);
    }
  }

  private Reply reply(HttpWire wire, Runnable hangUp) throws IOException, HttpException {
    HttpWire.Head head = wire.readHead();
    if (head == null || !head.line().matches("HTTP/1\\.\\d \\d{3}.*")) {
      throw new ProtocolException("No server answers at port " + port + " of the jail");
    }
    int status = Integer.parseInt(head.line().substring(9, 12));
    InputStream answer = wire.readBody(status == 204 ? 0 : head.length());
    return new Reply(
        status,
        new FilterInputStream(answer) {
          @Override
          public void close() {
            hangUp.run();
          }
        });
  }
}
