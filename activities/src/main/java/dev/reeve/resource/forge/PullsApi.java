package dev.reeve.resource.forge;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.HttpFailure;
import dev.reeve.base.http.JsonRequest;
import dev.reeve.base.http.Reply;
import dev.reeve.base.json.Json;
import dev.reeve.resource.breaker.Resets;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** One repository's pull requests in its forge's API, for one thread. */
final class PullsApi {
  private static final Http.Limits LIMITS =
      new Http.Limits(Duration.ofSeconds(60), Duration.ofMinutes(2), 32 * 1024 * 1024);
  private static final int MOST_ATTEMPTS = 3;
  private static final Duration AFTER_OUTAGE = Duration.ofSeconds(1);

  /** The longest that is waited out, and what GitHub asks for where it names no time. */
  private static final Duration MINUTE = Duration.ofMinutes(1);

  /** Calls that are safe to repeat from their start, even if the last one was carried out. */
  interface Errand<T> {
    T run() throws InterruptedException;
  }

  private record Answer(
      int status, JsonNode body, @Nullable String location, @Nullable Instant limitedUntil) {}

  private final Http http;
  private final ForgeSite site;
  private final Login login;
  private String address;
  private boolean moved;

  /** After which the call that has just failed is worth another try. */
  private @Nullable Duration pause;

  PullsApi(Http http, ForgeSite site, Login login) {
    this.http = http;
    this.site = site;
    this.login = login;
    address = site.api() + "/repos/" + site.repository() + "/pulls";
  }

  /** Whether the repository has turned out to be renamed, or another owner's now. */
  boolean hasMoved() {
    return moved;
  }

  <T> T patiently(Errand<T> errand) throws InterruptedException {
    for (int attempt = 1; ; attempt++) {
      pause = null;
      try {
        return errand.run();
      } catch (Failure failure) {
        if (pause == null || pause.compareTo(MINUTE) > 0 || attempt == MOST_ATTEMPTS) {
          throw failure;
        }
        Thread.sleep(pause);
      }
    }
  }

  JsonNode call(String method, String rest, Map<String, String> fields)
      throws InterruptedException {
    var request =
        new JsonRequest(
            method,
            URI.create(address + rest),
            Map.of("Authorization", login.header(), "Accept", "application/json"),
            json -> json.writePOJO(fields));
    Answer answer;
    try {
      answer = http.send(request, LIMITS, PullsApi::answer);
    } catch (HttpFailure e) {
      throw Failure.unavailable(
          "forge_failed", site.api() + " did not answer: " + login.quote(e.getMessage()) + ".");
    }
    if (answer.status() / 100 == 2) {
      return answer.body();
    }
    if (answer.limitedUntil() != null) {
      pause = Duration.between(Instant.now(), answer.limitedUntil());
    } else if (answer.status() >= 502 && answer.status() <= 504) {
      pause = AFTER_OUTAGE;
    } else if (answer.status() / 100 == 3 && answer.location() != null) {
      follow(answer.location());
    }
    throw Failure.unavailable(
        "forge_failed",
        "%s answered HTTP %d: %s.%s"
            .formatted(
                site.api(),
                answer.status(),
                login.quote(complaint(answer.body())),
                advice(answer)));
  }

  /** A missing node if it is no JSON. */
  static JsonNode body(Reply reply) throws IOException {
    try {
      return Json.MAPPER.readTree(reply.text());
    } catch (JacksonException _) {
      return MissingNode.getInstance();
    }
  }

  static String text(JsonNode node, String pointer) {
    return node.at(pointer).stringValue("");
  }

  /** Only within the same API, so that the credential goes nowhere else. */
  private void follow(String location) {
    String root = URI.create(site.api()).resolve("/").toString();
    String target = location.startsWith("/") ? root + location.substring(1) : location;
    target = target.replaceFirst("\\?.*", "");
    if (target.matches(
        Pattern.quote(site.api()) + "/(repositories/\\d+|repos(/[\\w.-]+){2})/pulls")) {
      address = target;
      moved = true;
      pause = Duration.ZERO;
    }
  }

  /** GitHub answers a rate limit with a 403 as often as with a 429. */
  private static Answer answer(Reply reply) throws IOException {
    JsonNode body = body(reply);
    Instant now = Instant.now();
    boolean limited =
        reply.status() == 429
            || (reply.status() == 403 && text(body, "/message").contains("rate limit"));
    return new Answer(
        reply.status(),
        body,
        reply.header("Location"),
        limited
            ? Resets.find(reply::header, body, reply.retryAfter(), "", now).orElse(now.plus(MINUTE))
            : null);
  }

  /** GitHub's message is only "Validation Failed", and its errors say what did. */
  private static String complaint(JsonNode problem) {
    return Stream.concat(Stream.of(problem), problem.path("errors").valueStream())
        .map(error ->
            error.has("message")
                ? text(error, "/message")
                : (text(error, "") + text(error, "/field") + " " + text(error, "/code")).strip())
        .collect(Collectors.joining("; "));
  }

  /** Both forges answer 404 for a repository that the credential may not see. */
  private String advice(Answer answer) {
    if (answer.limitedUntil() != null) {
      return " It takes requests again at "
          + answer.limitedUntil().truncatedTo(ChronoUnit.SECONDS)
          + ".";
    }
    return switch (answer.status()) {
      case 301, 307, 308 -> " If the repository has moved, update the remote's URL.";
      case 401, 403, 404 ->
          " The credential is from "
              + login.source()
              + ", and must be allowed to write pull requests.";
      default -> "";
    };
  }
}
