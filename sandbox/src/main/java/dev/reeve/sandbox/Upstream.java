package dev.reeve.sandbox;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** The connection to a host that is sent secrets. It is made again when the host has closed it. */
final class Upstream implements AutoCloseable {
  private static final int HANDSHAKE_MILLIS = 30_000;
  private static final Duration FRESH = Duration.ofMillis(100);

  /** Connects to the addresses that were judged, and to no other. */
  interface Dialer {
    Socket dial() throws Refusal;

    void hangUp(Socket socket);
  }

  private record Link(Socket socket, HttpWire wire) {}

  private final Dialer dialer;
  private Socket socket;
  private @Nullable Link link;
  private long idleSince = System.nanoTime();

  Upstream(Dialer dialer) throws Refusal {
    this.dialer = dialer;
    this.socket = dialer.dial();
  }

  /** With {@code tls}, the host must prove that it is {@code name}. */
  HttpWire open(String name, @Nullable SSLContext tls) throws Refusal, IOException {
    if (!socket.isClosed() && hasEnded(link == null ? socket : link.socket())) {
      close();
    }
    if (socket.isClosed()) {
      socket = dialer.dial();
    }
    if (link == null) {
      Socket top = tls == null ? socket : secured(name, tls);
      link = new Link(top, new HttpWire(top.getInputStream(), top.getOutputStream()));
    }
    return link.wire();
  }

  /** Whether what {@link #open} gave stays on this machine. */
  boolean isLoopback() {
    return socket.getInetAddress().isLoopbackAddress();
  }

  void rest() {
    idleSince = System.nanoTime();
  }

  /** The socket under any TLS. */
  Socket socket() {
    return socket;
  }

  @Override
  public void close() {
    link = null;
    dialer.hangUp(socket);
  }

  /** Hosts close idle connections, and a request is never sent twice. So look before sending. */
  private boolean hasEnded(Socket top) {
    if (System.nanoTime() - idleSince < FRESH.toNanos()) {
      return false;
    }
    try {
      top.setSoTimeout(1);
      try {
        var _ = top.getInputStream().read();
        return true;
      } catch (SocketTimeoutException _) {
        top.setSoTimeout(0);
        return false;
      }
    } catch (IOException _) {
      return true;
    }
  }

  private Socket secured(String name, SSLContext tls) throws Refusal {
    try {
      var secured =
          (SSLSocket) tls.getSocketFactory().createSocket(socket, name, socket.getPort(), true);
      SSLParameters parameters = secured.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      secured.setSSLParameters(parameters);
      secured.setSoTimeout(HANDSHAKE_MILLIS);
      secured.startHandshake();
      secured.setSoTimeout(0);
      return secured;
    } catch (IOException e) {
      throw Refusal.unreachable(
          "TLS with the host failed, so it was sent nothing (%s). If it has a private certificate authority, name that in SSL_CERT_FILE and restart Reeve"
              .formatted(e.getMessage()));
    }
  }
}
