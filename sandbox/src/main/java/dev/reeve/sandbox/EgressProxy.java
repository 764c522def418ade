package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP proxy of one jail, on a unix socket. */
final class EgressProxy implements AutoCloseable {
  static final int MAX_CONNECTIONS = 256;

  private static final Logger LOG = LoggerFactory.getLogger(EgressProxy.class);
  private static final int CONNECT_MILLIS = 10_000;
  private static final int LARGEST_PIECE = 128 * 1024;
  private static final String ESTABLISHED = "HTTP/1.1 200 Connection established\r\n\r\n";

  private final ServerSocketChannel listener;
  private final EgressRules rules;
  private final Semaphore slots = new Semaphore(MAX_CONNECTIONS);

  // Closed to end their threads. An interrupt could strike while the hook writes to a database.
  private final Set<AutoCloseable> sockets = ConcurrentHashMap.newKeySet();

  private EgressProxy(ServerSocketChannel listener, EgressRules rules) {
    this.listener = listener;
    this.rules = rules;
  }

  static EgressProxy listen(Path socket, EgressRules rules) throws IOException {
    var listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    var proxy = new EgressProxy(listener, rules);
    try {
      listener.bind(UnixDomainSocketAddress.of(socket), MAX_CONNECTIONS);
    } catch (IOException e) {
      proxy.close();
      throw e;
    }
    Thread.startVirtualThread(proxy::accept);
    return proxy;
  }

  @Override
  public void close() {
    discard(listener);
    sockets.forEach(this::discard);
  }

  private void accept() {
    try {
      while (true) {
        // Past the limit, a connection waits for another to end.
        slots.acquireUninterruptibly();
        SocketChannel client = listener.accept();
        Thread.startVirtualThread(() -> serve(client));
      }
    } catch (IOException e) {
      if (listener.isOpen()) {
        LOG.warn("The egress proxy failed, so its jail has no network", e);
        close();
      }
    }
  }

  private void serve(SocketChannel client) {
    try {
      track(client);
      InputStream in = new BufferedInputStream(Channels.newInputStream(client));
      String subject = "the request";
      try {
        ProxyRequest request = ProxyRequest.read(in);
        subject = "the connection to " + request.target();
        carry(request, in, client);
      } catch (Refusal refusal) {
        refuse(client, in, refusal, subject);
      }
    } catch (IOException | InterruptedException e) {
      // The message could quote a host's answer, and so a secret.
      LOG.debug("A proxied connection broke with {}", e.getClass().getName());
    } catch (RuntimeException e) {
      LOG.warn("A proxied connection failed", e);
    } finally {
      discard(client);
      slots.release();
    }
  }

  private void carry(ProxyRequest request, InputStream in, SocketChannel client)
      throws Refusal, IOException, InterruptedException {
    Endpoint target = rules.meant(request.target());
    List<InetAddress> addresses = rules.admit(target);
    Optional<Interception> interception = rules.hook().interception(target.host(), target.port());
    if (interception.isEmpty()) {
      relay(request, in, client, connect(addresses, target.port()));
      return;
    }
    try (var upstream = new Upstream(dialer(addresses, target.port()))) {
      if (request.isTunnel()) {
        Channels.newOutputStream(client).write(ESTABLISHED.getBytes(UTF_8));
      }
      new SecretRelay(
              target, interception.get(), upstream, refusal -> rules.report(target, refusal))
          .run(request, in, client);
    }
  }

  private Upstream.Dialer dialer(List<InetAddress> addresses, int port) {
    return new Upstream.Dialer() {
      @Override
      public Socket dial() throws Refusal {
        return connect(addresses, port);
      }

      @Override
      public void hangUp(Socket socket) {
        discard(socket);
      }
    };
  }

  private Socket connect(List<InetAddress> addresses, int port) throws Refusal {
    String problem = "";
    for (InetAddress address : addresses) {
      var origin = new Socket();
      try {
        track(origin);
        origin.setTcpNoDelay(true);
        origin.connect(new InetSocketAddress(address, port), CONNECT_MILLIS);
        return origin;
      } catch (IOException e) {
        discard(origin);
        problem = String.valueOf(e.getMessage());
      }
    }
    throw Refusal.unreachable(problem);
  }

  private void relay(ProxyRequest request, InputStream in, SocketChannel client, Socket origin)
      throws IOException, InterruptedException {
    try {
      OutputStream out = Channels.newOutputStream(client);
      if (request.isTunnel()) {
        out.write(ESTABLISHED.getBytes(UTF_8));
      } else {
        origin.getOutputStream().write(request.forwardedBytes());
      }
      Thread upload = Thread.startVirtualThread(() -> upload(in, origin));
      var answer = new BufferedInputStream(origin.getInputStream());
      if (!request.isTunnel()) {
        relayHeadAsLast(answer, out);
      }
      pump(answer, out);
      client.shutdownOutput();
      upload.join();
    } finally {
      discard(origin);
    }
  }

  /**
   * Not every origin confirms that it will close, and the client would then reuse a dead
   * connection.
   */
  private static void relayHeadAsLast(InputStream answer, OutputStream out) throws IOException {
    boolean interim;
    do {
      List<String> head;
      try {
        head = new ArrayList<>(ProxyRequest.readLines(answer));
      } catch (Refusal _) {
        out.write(Refusal.unreachable("its answer is not HTTP").answer("the request"));
        return;
      }
      interim = !head.isEmpty() && head.getFirst().matches("\\S+ 1\\d\\d\\b.*");
      if (!interim) {
        head.removeIf(line -> line.matches("(?i)(connection|keep-alive):.*"));
        head.add("Connection: close");
      }
      out.write((String.join("\r\n", head) + "\r\n\r\n").getBytes(ISO_8859_1));
    } while (interim);
  }

  private static void upload(InputStream in, Socket origin) {
    try {
      pump(in, origin.getOutputStream());
      origin.shutdownOutput();
    } catch (IOException e) {
      // The origin may have answered early, and that answer is still passed on.
      LOG.debug("A proxied upload broke", e);
    }
  }

  /** {@code transferTo} moves 16 KB at a time, and then most of a download is threads waking. */
  private static void pump(InputStream from, OutputStream to) throws IOException {
    var piece = new byte[16 * 1024];
    for (int length; (length = from.read(piece)) >= 0; ) {
      to.write(piece, 0, length);
      if (length == piece.length && length < LARGEST_PIECE) {
        piece = new byte[LARGEST_PIECE];
      }
    }
  }

  private static void refuse(SocketChannel client, InputStream in, Refusal refusal, String subject)
      throws IOException {
    Channels.newOutputStream(client).write(refusal.answer(subject));
    client.shutdownOutput();
    // Closing on unread input would reset the connection, and lose the answer.
    in.transferTo(OutputStream.nullOutputStream());
  }

  private void track(AutoCloseable socket) throws IOException {
    sockets.add(socket);
    if (!listener.isOpen()) {
      throw new IOException("the jail has ended");
    }
  }

  private void discard(AutoCloseable socket) {
    sockets.remove(socket);
    try {
      socket.close();
    } catch (Exception e) {
      LOG.debug("Could not close a socket", e);
    }
  }
}
