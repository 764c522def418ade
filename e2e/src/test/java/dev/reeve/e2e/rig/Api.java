package dev.reeve.e2e.rig;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.base.Wait;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Reeve's HTTP API. Paths are below /api/v1, and headers come as names and values in turn. */
public record Api(HttpClient http, String url, Supplier<String> token) {
  public Api withToken(String other) {
    return new Api(http, url, () -> other);
  }

  public Response get(String path, String... headers) {
    return send(request(path, headers));
  }

  /** A body that is a string is sent as it is. */
  public Response post(String path, Object body, String... headers) {
    String text = body instanceof String raw ? raw : Json.write(body);
    return send(
        request(path, headers)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(text)));
  }

  public Response delete(String path) {
    return send(request(path).DELETE());
  }

  /** A path from the server's root, without the token. */
  public Response getAnonymously(String path) {
    return send(HttpRequest.newBuilder(URI.create(url + path)));
  }

  public boolean isHealthy() {
    try {
      return getAnonymously("/healthz").status() == 200;
    } catch (UncheckedIOException _) {
      return false;
    }
  }

  /** The items of every page. */
  public List<Json> list(String path) {
    Json page = get(path).expect(200);
    List<Json> items = new ArrayList<>(page.list("items"));
    while (page.has("next")) {
      page =
          get(path + (path.contains("?") ? "&" : "?") + "cursor=" + page.text("next")).expect(200);
      items.addAll(page.list("items"));
    }
    return items;
  }

  public Events follow(String path, String... headers) {
    HttpRequest request = request(path, headers).build();
    return new Events(Unchecked.get(() -> http.send(request, HttpResponse.BodyHandlers.ofLines())));
  }

  /** The cards, in any state, whose subject holds this text. Oldest first. */
  public List<Card> cardsAbout(String text) {
    return list("/approvals").reversed().stream()
        .filter(card -> card.text("subject").contains(text))
        .map(card -> new Card(this, card.text("id")))
        .toList();
  }

  private HttpRequest.Builder request(String path, String... headers) {
    var request =
        HttpRequest.newBuilder(URI.create(url + "/api/v1" + path))
            .header("Authorization", "Bearer " + token.get());
    return headers.length == 0 ? request : request.headers(headers);
  }

  private Response send(HttpRequest.Builder request) {
    HttpResponse<String> response =
        Unchecked.get(() ->
            http.send(
                request.timeout(Wait.PATIENCE).build(), HttpResponse.BodyHandlers.ofString()));
    return new Response(response.statusCode(), response.headers(), response.body());
  }
}
