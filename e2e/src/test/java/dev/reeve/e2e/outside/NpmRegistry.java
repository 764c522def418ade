package dev.reeve.e2e.outside;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Unchecked;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;

/** An npm registry on loopback, whose packages are one file each. */
public final class NpmRegistry implements AutoCloseable {
  private static final String VERSION = "1.0.0";
  private static final int BLOCK = 512;

  private final Map<String, byte[]> files = new ConcurrentHashMap<>();
  private final List<String> downloads = new CopyOnWriteArrayList<>();
  private final List<String> logins = new CopyOnWriteArrayList<>();
  private final Loopback server = new Loopback(this::serve);

  public NpmRegistry publish(String name, String indexJs) {
    return publish(name, VERSION, Map.of(), "index.js", indexJs);
  }

  /** Its install script leaves a file named {@code scripted} beside the one that it has. */
  public NpmRegistry publishWithScript(String name, String version, String file, String content) {
    return publish(name, version, Map.of("postinstall", "touch scripted"), file, content);
  }

  private NpmRegistry publish(
      String name, String version, Map<String, String> scripts, String file, String content) {
    String manifest = Json.write(Map.of("name", name, "version", version, "scripts", scripts));
    byte[] tarball = Unchecked.get(() -> tarball(Map.of("package.json", manifest, file, content)));
    byte[] digest = Unchecked.get(() -> MessageDigest.getInstance("SHA-512").digest(tarball));
    String path = name + "/-/package-" + version + ".tgz";
    var dist =
        Map.of(
            "tarball", url() + path,
            "integrity", "sha512-" + Base64.getEncoder().encodeToString(digest));
    var packument =
        Map.of(
            "name", name,
            "dist-tags", Map.of("latest", version),
            "time", Map.of(version, "2020-01-01T00:00:00.000Z"),
            "versions",
                Map.of(
                    version,
                    Map.of("name", name, "version", version, "dist", dist, "scripts", scripts)));
    files.put("/" + path, tarball);
    files.put("/" + name, Json.write(packument).getBytes(UTF_8));
    return this;
  }

  /** With its final slash. */
  public String url() {
    return server.url() + "/";
  }

  public int port() {
    return server.port();
  }

  /** The path of each tarball that was sent. */
  public List<String> downloads() {
    return List.copyOf(downloads);
  }

  /** Each Authorization header that came. */
  public List<String> logins() {
    return List.copyOf(logins);
  }

  @Override
  public void close() {
    server.close();
  }

  private void serve(HttpExchange exchange) throws IOException {
    logins.addAll(exchange.getRequestHeaders().getOrDefault("Authorization", List.of()));
    String path = exchange.getRequestURI().getPath();
    byte[] body = files.get(path);
    if (body == null) {
      Loopback.respond(exchange, 404, "application/json", "{\"error\":\"Not found\"}");
      return;
    }
    boolean isTarball = path.endsWith(".tgz");
    if (isTarball) {
      downloads.add(path);
    }
    var headers = exchange.getResponseHeaders();
    headers.set("Content-Type", isTarball ? "application/octet-stream" : "application/json");
    headers.set("Cache-Control", isTarball ? "public, max-age=31536000, immutable" : "max-age=300");
    exchange.sendResponseHeaders(200, body.length);
    exchange.getResponseBody().write(body);
  }

  private static byte[] tarball(Map<String, String> entries) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var tar = new GZIPOutputStream(bytes)) {
      for (var entry : entries.entrySet()) {
        byte[] content = entry.getValue().getBytes(UTF_8);
        tar.write(header("package/" + entry.getKey(), content.length));
        tar.write(content);
        tar.write(new byte[Math.floorMod(-content.length, BLOCK)]);
      }
      tar.write(new byte[2 * BLOCK]);
    }
    return bytes.toByteArray();
  }

  /** Mode, owner, group, size, time, a blank checksum and the type follow the name. */
  private static byte[] header(String name, int size) {
    String fields = "%07o\0%07o\0%07o\0%011o\0%011o\0        0".formatted(0755, 0, 0, size, 0);
    ByteBuffer header =
        ByteBuffer.allocate(BLOCK)
            .put(0, name.getBytes(UTF_8))
            .put(100, fields.getBytes(UTF_8))
            .put(257, ("ustar\0" + "00").getBytes(UTF_8));
    int checksum = IntStream.range(0, BLOCK).map(at -> Byte.toUnsignedInt(header.get(at))).sum();
    return header.put(148, "%06o\0".formatted(checksum).getBytes(UTF_8)).array();
  }
}
