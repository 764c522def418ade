package dev.reeve.base.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.json.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Deque;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import tools.jackson.databind.JsonNode;

/** An HTTP/1.1 server on loopback that records requests, and can misbehave in any way. */
public final class ScriptedServer implements AutoCloseable {
  /** What to do with each request. */
  public interface Script {
    void answer(Request request) throws Exception;
  }

  /** A request, and the ways to answer it. */
  public record Request(String line, Map<String, String> headers, String body, Socket socket) {
    public JsonNode json() {
      return Json.MAPPER.readTree(body);
    }

    public void reply(int status, String type, String content, String... extraHeaders)
        throws IOException {
      int length = content.getBytes(UTF_8).length;
      write(head(status, type, extraHeaders) + "Content-Length: " + length + "\r\n\r\n" + content);
    }

    public void replyJson(String content, String... extraHeaders) throws IOException {
      reply(200, "application/json", content, extraHeaders);
    }

    public void beginStream(String... extraHeaders) throws IOException {
      write(head(200, "text/event-stream", extraHeaders) + "Transfer-Encoding: chunked\r\n\r\n");
    }

    public void chunk(byte[] bytes) throws IOException {
      String framed =
          Integer.toHexString(bytes.length) + "\r\n" + new String(bytes, ISO_8859_1) + "\r\n";
      socket.getOutputStream().write(framed.getBytes(ISO_8859_1));
    }

    public void event(String data) throws IOException {
      chunk(("data: " + data.replace("\n", "") + "\n\n").getBytes(UTF_8));
    }

    public void endStream() throws IOException {
      chunk(new byte[0]);
    }

    public void stream(String... events) throws IOException {
      beginStream();
      for (String data : events) {
        event(data);
      }
      endStream();
    }

    public void drop() throws IOException {
      socket.close();
    }

    private void write(String text) throws IOException {
      socket.getOutputStream().write(text.getBytes(UTF_8));
    }

    private static String head(int status, String type, String... extraHeaders) {
      var head = new StringBuilder("HTTP/1.1 " + status + " X\r\nContent-Type: " + type + "\r\n");
      for (String header : extraHeaders) {
        head.append(header).append("\r\n");
      }
      return head.toString();
    }
  }

  public final Deque<Request> requests = new ConcurrentLinkedDeque<>();
  public final Queue<Socket> connections = new ConcurrentLinkedQueue<>();
  public volatile Script script = Request::drop;

  private final ServerSocket listener;
  private final Thread acceptor;

  public ScriptedServer() {
    try {
      listener = new ServerSocket(0, 2048, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    acceptor = Thread.startVirtualThread(this::accept);
  }

  public URI url(String path) {
    return URI.create("http://127.0.0.1:" + listener.getLocalPort() + path);
  }

  /** The number of connections that the client has not closed. */
  public long openConnections() {
    return connections.stream().filter(socket -> !socket.isClosed()).count();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    try {
      acceptor.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    for (Socket socket : connections) {
      socket.close();
    }
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = listener.accept();
        socket.setTcpNoDelay(true);
        connections.add(socket);
        Thread.startVirtualThread(() -> serve(socket));
      }
    } catch (IOException _) {
      // Closed by the test.
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        var request = read(line, in, socket);
        requests.add(request);
        script.answer(request);
      }
    } catch (IOException _) {
      // One side hung up, as many of the scripts intend.
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  private static Request read(String line, BufferedReader in, Socket socket) throws IOException {
    var headers = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
    for (String header = in.readLine(); !header.isEmpty(); header = in.readLine()) {
      String[] parts = header.split(": ", 2);
      headers.put(parts[0], parts[1]);
    }
    var body = new byte[Integer.parseInt(headers.getOrDefault("Content-Length", "0"))];
    for (int i = 0; i < body.length; i++) {
      body[i] = (byte) in.read();
    }
    return new Request(line, headers, new String(body, UTF_8), socket);
  }
}
