package dev.reeve.cli.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.failure.FullDisk;
import dev.reeve.base.json.Json;
import dev.reeve.cli.screen.Screen;
import dev.reeve.stack.Home;
import dev.reeve.stack.RunningServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * The REST API of the server that runs on a home. A problem is thrown as a {@link Failure} with the
 * server's code. The server is looked up for each request, so the token never goes to another
 * program that has taken a dead server's port.
 */
public final class Api {
  /** Longer than the event stream's heartbeat, with room for a busy machine. */
  private static final Duration SILENCE_LIMIT = Duration.ofSeconds(45);

  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration RETRY_PAUSE = Duration.ofMillis(250);

  private final Home home;
  private final Map<String, String> env;
  private final Duration silenceLimit;

  public Api(Home home, Map<String, String> env) {
    this(home, env, SILENCE_LIMIT);
  }

  private Api(Home home, Map<String, String> env, Duration silenceLimit) {
    this.home = home;
    this.env = env;
    this.silenceLimit = silenceLimit;
  }

  /** For a request that takes as long as a workspace is large. */
  public Api withoutTimeLimit() {
    return new Api(home, env, Duration.ZERO);
  }

  /** Loads what a first request needs, and sends nothing. It is worth a thread of its own. */
  public static void warmUp() {
    Json.MAPPER.readTree("{}");
    try {
      connect("http://127.0.0.1");
    } catch (IOException _) {
      // A real request will say what is wrong.
    }
  }

  /** Fills each {@code %s} of a path or query with a value that stays a value. */
  public static String route(String template, String... values) {
    Object[] encoded = new Object[values.length];
    for (int i = 0; i < values.length; i++) {
      encoded[i] = URLEncoder.encode(values[i], UTF_8).replace("+", "%20");
    }
    return template.formatted(encoded);
  }

  /** Repeats an idempotent request while the server is away, as it is during a restart. */
  public static JsonNode patiently(Supplier<JsonNode> request) {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (true) {
      try {
        return request.get();
      } catch (Failure failure) {
        // The server is there, and has its reason.
        boolean refused =
            failure.code().equals("admission_unavailable") || failure.code().equals(FullDisk.CODE);
        if (failure.kind() != Failure.Kind.UNAVAILABLE
            || refused
            || Instant.now().isAfter(deadline)) {
          throw failure;
        }
        pause();
      }
    }
  }

  public JsonNode get(String route) {
    return exchange("GET", route, Map.of(), null);
  }

  public JsonNode post(String route, JsonNode body) {
    return post(route, Map.of(), body);
  }

  public JsonNode post(String route, Map<String, String> headers, JsonNode body) {
    return exchange("POST", route, headers, body);
  }

  public JsonNode delete(String route) {
    return exchange("DELETE", route, Map.of(), null);
  }

  /** Every item of a list, over all its pages. */
  public List<JsonNode> list(String route) {
    return list(route, "cursor", "");
  }

  /** The same, for a list that is paged by another parameter, from the given value of it. */
  public List<JsonNode> list(String route, String cursorName, String from) {
    List<JsonNode> items = new ArrayList<>();
    String query = route + (route.contains("?") ? "&" : "?") + "limit=500";
    String cursor = from;
    do {
      JsonNode page = get(cursor.isEmpty() ? query : query + route("&%s=%s", cursorName, cursor));
      page.path("items").forEach(items::add);
      cursor = page.path("items").isEmpty() ? "" : page.path("next").asString("");
    } while (!cursor.isEmpty());
    return items;
  }

  public void download(String route, OutputStream target) {
    try (InputStream bytes = open("GET", route, Map.of("Accept", "*/*"), null)) {
      bytes.transferTo(target);
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  /** Sends a download to standard output: exactly, or made harmless if that is a terminal. */
  public void print(String route) {
    if (!Screen.isTerminal(1)) {
      download(route, System.out);
      System.out.flush();
      if (System.out.checkError()) {
        throw Failure.invalid("output_failed", "The output could not be written whole.");
      }
      return;
    }
    var bytes = new ByteArrayOutputStream();
    download(route, bytes);
    Screen.out().line(bytes.toString(UTF_8).stripTrailing());
  }

  /** Where the server is. */
  public String url() {
    return Remote.url(env)
        .or(() -> home.runningServer().map(RunningServer::url))
        .orElseThrow(
            () -> Failure.unavailable("not_running", "Reeve is not running on " + home.root()));
  }

  boolean isHealthy(RunningServer server) {
    try {
      return connect(server.url() + "/healthz").getResponseCode() == HttpURLConnection.HTTP_OK;
    } catch (IOException _) {
      return false;
    }
  }

  static void pause() {
    LockSupport.parkNanos(RETRY_PAUSE.toNanos());
  }

  InputStream open(
      String method, String route, Map<String, String> headers, @Nullable JsonNode body)
      throws IOException {
    HttpURLConnection connection = connect(url() + "/api/v1" + route);
    connection.setReadTimeout((int) silenceLimit.toMillis());
    connection.setRequestMethod(method);
    connection.setRequestProperty("Authorization", "Bearer " + home.token(env));
    connection.setRequestProperty("Accept", "application/json, application/problem+json");
    headers.forEach(connection::setRequestProperty);
    if (body != null) {
      connection.setRequestProperty("Content-Type", "application/json");
      connection.setDoOutput(true);
      connection.getOutputStream().write(Json.MAPPER.writeValueAsBytes(body));
    }
    if (connection.getResponseCode() >= HttpURLConnection.HTTP_MULT_CHOICE) {
      throw problem(connection);
    }
    return connection.getInputStream();
  }

  private JsonNode exchange(
      String method, String route, Map<String, String> headers, @Nullable JsonNode body) {
    try (InputStream answer = open(method, route, headers, body)) {
      return Json.MAPPER.readTree(answer.readAllBytes());
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  /** This client starts in a fraction of the time that {@code java.net.http} takes. */
  private static HttpURLConnection connect(String url) throws IOException {
    var connection = (HttpURLConnection) URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout((int) SILENCE_LIMIT.toMillis());
    connection.setReadTimeout((int) SILENCE_LIMIT.toMillis());
    return connection;
  }

  private static Failure problem(HttpURLConnection connection) throws IOException {
    int status = connection.getResponseCode();
    if (status == HttpURLConnection.HTTP_UNAUTHORIZED) {
      return Failure.invalid(
          "unauthorized",
          "The server refused the API token. REEVE_API_TOKEN must be as it was when the server"
              + " started (the same value, or unset for both), or a named token that is not"
              + " revoked.");
    }
    JsonNode problem;
    try (InputStream body = connection.getErrorStream()) {
      problem = body == null ? MissingNode.getInstance() : Json.MAPPER.readTree(body);
    } catch (JacksonException _) {
      problem = MissingNode.getInstance();
    }
    Failure.Kind kind =
        switch (status) {
          case HttpURLConnection.HTTP_NOT_FOUND -> Failure.Kind.NOT_FOUND;
          case HttpURLConnection.HTTP_CONFLICT -> Failure.Kind.CONFLICT;
          case HttpURLConnection.HTTP_ENTITY_TOO_LARGE -> Failure.Kind.TOO_LARGE;
          default -> status >= 500 ? Failure.Kind.UNAVAILABLE : Failure.Kind.INVALID;
        };
    return new Failure(
        kind,
        problem.path("code").asString("http_" + status),
        problem.path("detail").asString("The server answered with HTTP status " + status + "."),
        null);
  }

  private static Failure unreachable(IOException cause) {
    return new Failure(
        Failure.Kind.UNAVAILABLE, "unreachable", "Reeve does not answer: " + cause, cause);
  }
}
