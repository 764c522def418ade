package dev.reeve.e2e.outside;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Fixtures;
import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Names;
import dev.reeve.e2e.base.OwnPorts;
import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.rig.Leavings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** A real Gitea on loopback, with one user, who has an access token. */
public final class Gitea implements AutoCloseable {
  public static final String USER = "tester";

  /** Gives a test method the one Gitea that tests share. */
  public static final class Shared implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Gitea.class;
    }

    @Override
    public Gitea resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return Fixtures.shared(context, Gitea.class, () -> Unchecked.get(Gitea::new));
    }
  }

  /** A private repository of the user's. */
  public record Repository(Gitea gitea, String name) {
    public String url() {
      return gitea.url() + "/" + USER + "/" + name + ".git";
    }

    public String urlWithToken() {
      return url().replace("://", "://" + USER + ":" + gitea.token() + "@");
    }

    /** Those that are open, newest first. */
    public List<Json> pulls() {
      return gitea
          .call("GET", path() + "/pulls", null)
          .node()
          .valueStream()
          .map(Json::new)
          .toList();
    }

    /** Below the API's root. */
    public String path() {
      return "/repos/" + USER + "/" + name;
    }
  }

  private final Path root = Files.createTempDirectory("reeve-gitea-");
  private final int port = OwnPorts.next();
  private final HttpClient http =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final String token;
  private final Process server;

  public Gitea() throws IOException, InterruptedException {
    this("DISABLE_SSH = true");
  }

  /** With more lines for the {@code [server]} section of its settings. */
  public Gitea(String serverSettings) throws IOException, InterruptedException {
    Files.writeString(root.resolve("app.ini"), settings(serverSettings));
    run("migrate");
    String created =
        run(
            "admin",
            "user",
            "create",
            "--username=" + USER,
            "--email=tester@example.org",
            "--random-password",
            "--must-change-password=false",
            "--access-token",
            "--access-token-scopes=all");
    token = created.replaceFirst("(?s).*\\b([0-9a-f]{40})\\b.*", "$1");
    Path log = root.resolve("log.txt");
    server = gitea("web").redirectOutput(log.toFile()).start();
    Wait.until(
        "Gitea answers",
        () -> {
          assertThat(server.isAlive()).as(Files.readString(log)).isTrue();
          try {
            return call("GET", "/version", null).has("version");
          } catch (UncheckedIOException _) {
            return false;
          }
        });
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  public String token() {
    return token;
  }

  /** Empty, with {@code main} as its default branch. */
  public Repository newRepository() {
    String name = Names.unique("repository");
    call("POST", "/user/repos", Map.of("name", name, "private", true, "default_branch", "main"));
    return new Repository(this, name);
  }

  /** A request of the user's that must succeed. The body may be null. */
  public Json call(String method, String path, Object body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url() + "/api/v1" + path))
            .header("Authorization", "token " + token)
            .header("Content-Type", "application/json")
            .method(
                method, HttpRequest.BodyPublishers.ofString(body == null ? "" : Json.write(body)))
            .build();
    var response = Unchecked.get(() -> http.send(request, HttpResponse.BodyHandlers.ofString()));
    assertThat(response.statusCode()).as(response.body()).isBetween(200, 299);
    return Json.parse(response.body());
  }

  @Override
  public void close() throws IOException {
    http.shutdownNow();
    server.descendants().forEach(ProcessHandle::destroyForcibly);
    server.destroyForcibly().onExit().join();
    Leavings.remove(root);
  }

  private String settings(String more) {
    return """
    [server]
    HTTP_ADDR = 127.0.0.1
    HTTP_PORT = %d
    ROOT_URL = %s/
    OFFLINE_MODE = true
    %s
    [database]
    DB_TYPE = sqlite3
    [security]
    INSTALL_LOCK = true
    PASSWORD_HASH_ALGO = pbkdf2_v1
    [cron.update_checker]
    ENABLED = false
    [indexer]
    ISSUE_INDEXER_TYPE = db
    [actions]
    ENABLED = false
    [log]
    LEVEL = Warn
    """
        .formatted(port, url(), more);
  }

  private String run(String... arguments) throws IOException, InterruptedException {
    Process process = gitea(arguments).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  /** Gitea refuses to run as root, which it is not in a user namespace. */
  private ProcessBuilder gitea(String... arguments) {
    String program =
        Objects.requireNonNull(
            System.getenv("REEVE_TEST_GITEA"),
            "REEVE_TEST_GITEA must name gitea, as ./dev makes it");
    List<String> line = new ArrayList<>(List.of("unshare", "--map-user=65534", program));
    line.addAll(List.of("--work-path", root.toString(), "--config", root + "/app.ini"));
    line.addAll(List.of(arguments));
    var builder = new ProcessBuilder(line).directory(root.toFile()).redirectErrorStream(true);
    String path = System.getenv("REEVE_TOOLS") + "/bin:/usr/bin:/bin";
    builder.environment().clear();
    builder.environment().putAll(Map.of("HOME", root.toString(), "USER", "git", "PATH", path));
    return builder;
  }
}
