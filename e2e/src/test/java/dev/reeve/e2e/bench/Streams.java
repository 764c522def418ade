package dev.reeve.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.rig.Api;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.stream.Stream;

/** Readers of server-sent events that do no more than is timed. */
final class Streams {
  private Streams() {}

  /** Returns as soon as a line holds this text. */
  static void readUntil(Api api, String path, String text) {
    var request =
        HttpRequest.newBuilder(URI.create(api.url() + "/api/v1" + path))
            .header("Authorization", "Bearer " + api.token().get())
            .build();
    try (Stream<String> lines =
        Unchecked.get(() -> api.http().send(request, HttpResponse.BodyHandlers.ofLines())).body()) {
      assertThat(lines.anyMatch(line -> line.contains(text))).as(text).isTrue();
    }
  }

  /** A reader that takes the status line, and then nothing. */
  static Socket stalled(Api api, String path) throws IOException {
    URI server = URI.create(api.url());
    var socket = new Socket();
    socket.setReceiveBufferSize(4_096);
    socket.connect(new InetSocketAddress(server.getHost(), server.getPort()));
    String request =
        "GET /api/v1%s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n\r\n"
            .formatted(path, server.getAuthority(), api.token().get());
    socket.getOutputStream().write(request.getBytes(UTF_8));
    assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8)).endsWith("200");
    return socket;
  }
}
