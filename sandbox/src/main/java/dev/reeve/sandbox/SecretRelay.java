package dev.reeve.sandbox;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.io.SequenceInputStream;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.http.HttpException;
import org.jspecify.annotations.Nullable;

/**
 * Carries one connection to a host that is sent secrets, request by request.
 *
 * @param target the host that was judged, and the only one that {@code upstream} leads to
 * @param refusals is told of each request that is not carried out
 */
record SecretRelay(
    Endpoint target, Interception interception, Upstream upstream, Consumer<Refusal> refusals) {
  private static final int TLS_HANDSHAKE = 0x16;
  private static final Duration UPLOAD_GRACE = Duration.ofSeconds(1);

  /** For a tunnel, the client has been told that it stands. */
  void run(ProxyRequest opening, InputStream in, SocketChannel channel) throws IOException {
    if (!opening.isTunnel()) {
      var head = new ByteArrayInputStream(opening.forwardedBytes());
      serve(new ChannelSocket(channel, new SequenceInputStream(head, in)), null);
      return;
    }
    var tunnel = new PushbackInputStream(in);
    int first = tunnel.read();
    if (first < 0) {
      return;
    }
    tunnel.unread(first);
    var client = new ChannelSocket(channel, tunnel);
    if (first == TLS_HANDSHAKE) {
      Interception.Tls tls = interception.tls().get();
      SSLContext asHost = tls.authority().serverFor(target.host());
      serve(asHost.getSocketFactory().createSocket(client, null, true), tls.upstream());
    } else {
      serve(client, null);
    }
  }

  private void serve(Socket socket, @Nullable SSLContext tls) throws IOException {
    var client = new HttpWire(socket.getInputStream(), socket.getOutputStream());
    try {
      HttpWire.Head head;
      do {
        head = client.readHead();
      } while (head != null && exchange(SwappedRequest.of(head), client, tls));
    } catch (HttpException _) {
      refuse(client, Refusal.malformed("a header is malformed"));
    } catch (Refusal refusal) {
      refuse(client, refusal);
    }
    upstream.close();
    socket.shutdownOutput();
    // Closing on unread input would reset the connection, and lose the answer.
    socket.getInputStream().transferTo(OutputStream.nullOutputStream());
  }

  private void refuse(HttpWire client, Refusal refusal) throws IOException {
    refusals.accept(refusal);
    client.writeBody(false, out -> out.write(refusal.answer("the request to " + target)));
  }

  /** Returns whether another request may follow. */
  private boolean exchange(SwappedRequest request, HttpWire client, @Nullable SSLContext tls)
      throws IOException, Refusal {
    Endpoint site = request.site(target);
    HttpWire origin = upstream.open(site.host(), tls);
    HeaderSwap swap = swap(tls != null || upstream.isLoopback());
    origin.write(request.forwarded(site.authority(tls == null ? 80 : 443), swap));
    origin.flush();
    CompletableFuture<Boolean> uploaded = upload(request, client, origin);
    MaskedResponse response = MaskedResponse.read(request, origin);
    response.passOn(client, swap.masks());
    upstream.rest();
    if (response.endsConnection()) {
      upstream.close();
    }
    return uploaded.completeOnTimeout(false, UPLOAD_GRACE.toMillis(), TimeUnit.MILLISECONDS).join()
        && !request.isLast();
  }

  private HeaderSwap swap(boolean isPrivate) throws Refusal {
    try {
      return new HeaderSwap(interception.credentials(), isPrivate);
    } catch (Interception.Withheld e) {
      throw Refusal.forbidden(String.valueOf(e.getMessage()));
    }
  }

  /** On a thread of its own, since a host may answer before it has read the body. */
  private CompletableFuture<Boolean> upload(
      SwappedRequest request, HttpWire client, HttpWire origin) throws IOException {
    if (!request.hasBody()) {
      return CompletableFuture.completedFuture(true);
    }
    if (request.head().items("Expect").contains("100-continue")) {
      client.write("HTTP/1.1 100 Continue\r\n\r\n");
      client.flush();
    }
    Socket socket = upstream.socket();
    return CompletableFuture.supplyAsync(
            () -> sent(request.length(), client, origin, socket), Thread::startVirtualThread)
        .exceptionally(_ -> false);
  }

  private static boolean sent(long length, HttpWire client, HttpWire origin, Socket socket) {
    try {
      origin.writeBody(length == HttpWire.CHUNKED, client.readBody(length)::transferTo);
      return true;
    } catch (IOException _) {
      try {
        // The host must not wait for the rest. An answer that it has given is still passed on.
        socket.shutdownOutput();
      } catch (IOException _) {
        // It is closed already.
      }
      return false;
    }
  }
}
