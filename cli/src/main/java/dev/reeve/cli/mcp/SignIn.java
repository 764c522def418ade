package dev.reeve.cli.mcp;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.screen.Screen;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/** A sign-in to one server, which ends in the browser's callback or in a pasted address. */
public record SignIn(Api api, String server) {
  private static final Duration LINK_LIFE = Duration.ofMinutes(15);
  private static final Duration LOOK_EVERY = Duration.ofMillis(500);

  /** A copy of a card that asks for a sign-in, with a new link or the reason why there is none. */
  public static JsonNode withLink(Api api, JsonNode card) {
    JsonNode link;
    try {
      String route = Api.route("/approvals/%s/link", card.path("id").asString());
      link = api.post(route, Json.MAPPER.createObjectNode());
    } catch (Failure failure) {
      link = Json.MAPPER.createObjectNode().put("detail", failure.getMessage());
    }
    return card.asObject().deepCopy().set("link", link);
  }

  /** Tells a person what to do with a link. */
  public static void show(Screen screen, JsonNode link) {
    if (!link.has("url")) {
      screen.line(link.path("detail").asString());
      return;
    }
    screen.line("Sign in at this address, on any device:");
    screen.line(link.path("url").asString());
    screen.line("If the page that you end at does not load, paste its address here.");
  }

  JsonNode link() {
    return api.post(Api.route("/mcp/servers/%s/login", server), Json.MAPPER.createObjectNode());
  }

  public static JsonNode complete(Api api, String address) {
    return api.post("/oauth/callback", Json.MAPPER.createObjectNode().put("address", address));
  }

  JsonNode interactively(Screen screen) throws InterruptedException {
    JsonNode before = state().path("signedInAt");
    show(screen, link());
    BlockingQueue<String> pasted = new LinkedBlockingQueue<>();
    Thread.ofPlatform()
        .daemon()
        .start(() -> {
          for (String line = IO.readln(); line != null; line = IO.readln()) {
            pasted.add(line);
          }
        });
    for (Instant end = Instant.now().plus(LINK_LIFE); Instant.now().isBefore(end); ) {
      String address = pasted.poll(LOOK_EVERY.toMillis(), TimeUnit.MILLISECONDS);
      if (address != null && !address.isBlank()) {
        try {
          complete(api, address);
        } catch (Failure failure) {
          // A slip in copying has not used the link up.
          if (!failure.code().matches("oauth_callback_(invalid|replayed)")) {
            throw failure;
          }
          screen.line(failure.getMessage());
        }
      }
      JsonNode now = Api.patiently(this::state);
      if (now.has("signedInAt") && !now.path("signedInAt").equals(before)) {
        return now;
      }
    }
    throw Failure.conflict("oauth_link_expired", "The link has expired. Run this again.");
  }

  private JsonNode state() {
    return api.get(Api.route("/mcp/servers/%s", server));
  }
}
