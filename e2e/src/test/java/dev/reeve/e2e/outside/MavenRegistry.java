package dev.reeve.e2e.outside;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import dev.reeve.e2e.base.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A Maven repository on loopback. It serves the local one that built Reeve, real plugins and all.
 */
public final class MavenRegistry implements AutoCloseable {
  private static final String CHECKSUM = ".sha1";

  private final Path repository =
      Path.of(requireNonNull(System.getProperty("localRepository"), "Surefire sets this"));
  private final List<String> downloads = new CopyOnWriteArrayList<>();
  private final Loopback server = new Loopback(this::serve);

  /**
   * A POM for {@code mvn test} with JUnit. It has Reeve's own parent, so it asks for the versions
   * that are here.
   */
  public static String pom(String artifactId) {
    String own = Unchecked.get(() -> Files.readString(Path.of("..", "pom.xml")));
    return """
    <project xmlns="http://maven.apache.org/POM/4.0.0">
      <modelVersion>4.0.0</modelVersion>
      %s</parent>
      <groupId>com.example</groupId>
      <artifactId>%s</artifactId>
      <version>1.0-SNAPSHOT</version>
      <dependencies>
        <dependency>
          <groupId>org.junit.jupiter</groupId>
          <artifactId>junit-jupiter</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </project>
    """
        .formatted(own.substring(own.indexOf("<parent>"), own.indexOf("</parent>")), artifactId);
  }

  /** A user's settings.xml, in which this mirrors every repository. */
  public String settings() {
    return """
    <settings>
      <mirrors>
        <mirror><id>company</id><mirrorOf>*</mirrorOf><url>%s</url></mirror>
      </mirrors>
    </settings>
    """
        .formatted(url());
  }

  public String url() {
    return server.url() + "/";
  }

  public int port() {
    return server.port();
  }

  /** The path of each file that was sent, other than checksums. */
  public List<String> downloads() {
    return List.copyOf(downloads);
  }

  @Override
  public void close() {
    server.close();
  }

  private void serve(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath().substring(1);
    Path file = repository.resolve(path.replace(CHECKSUM, "")).normalize();
    if (!file.startsWith(repository) || !Files.isRegularFile(file)) {
      Loopback.respond(exchange, 404, "text/plain", "");
    } else if (exchange.getRequestMethod().equals("HEAD")) {
      Loopback.respond(exchange, 200, "application/octet-stream", "");
    } else if (path.endsWith(CHECKSUM)) {
      byte[] digest =
          Unchecked.get(() -> MessageDigest.getInstance("SHA-1").digest(Files.readAllBytes(file)));
      Loopback.respond(exchange, 200, "text/plain", HexFormat.of().formatHex(digest));
    } else {
      downloads.add(path);
      exchange.sendResponseHeaders(200, Files.size(file));
      Files.copy(file, exchange.getResponseBody());
    }
  }
}
