package dev.reeve.e2e.orchestration;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Loopback;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Response;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A service that sends Reeve webhooks, and takes what is posted to it. */
final class Outside implements AutoCloseable {
  record Post(String path, UnaryOperator<String> headers, String text) {
    Json body() {
      return Json.parse(text);
    }
  }

  static final String SECRET = "a-dummy-webhook-secret";

  final List<Post> posts = new CopyOnWriteArrayList<>();
  final AtomicInteger refusals = new AtomicInteger();
  final Loopback server =
      new Loopback(exchange -> {
        posts.add(
            new Post(
                exchange.getRequestURI().getPath(),
                exchange.getRequestHeaders()::getFirst,
                new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
        Loopback.respond(exchange, refusals.getAndDecrement() > 0 ? 503 : 200, "text/plain", "ok");
      });

  static byte[] mac(String text) {
    return Unchecked.get(() -> {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(SECRET.getBytes(UTF_8), "HmacSHA256"));
      return mac.doFinal(text.getBytes(UTF_8));
    });
  }

  static Response fromGitHub(Reeve reeve, String hook, String event, String id, String body) {
    return deliver(
        reeve,
        hook,
        body,
        "Content-Type",
        body.startsWith("{") ? "application/json" : "application/x-www-form-urlencoded",
        "X-GitHub-Event",
        event,
        "X-GitHub-Delivery",
        id,
        "X-Hub-Signature-256",
        "sha256=" + HexFormat.of().formatHex(mac(body)));
  }

  static Response deliver(Reeve reeve, String hook, String body, String... headers) {
    var request =
        HttpRequest.newBuilder(URI.create(reeve.api().url() + "/hooks/" + hook))
            .headers(headers)
            .POST(HttpRequest.BodyPublishers.ofString(body));
    var reply =
        Unchecked.get(
            () -> reeve.api().http().send(request.build(), HttpResponse.BodyHandlers.ofString()));
    return new Response(reply.statusCode(), reply.headers(), reply.body());
  }

  /** Counts from 1. */
  Post await(int number) {
    Wait.until("post " + number + " arrives", () -> posts.size() >= number);
    return posts.get(number - 1);
  }

  @Override
  public void close() {
    server.close();
  }
}
