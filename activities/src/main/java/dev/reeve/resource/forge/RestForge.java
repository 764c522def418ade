package dev.reeve.resource.forge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.HttpFailure;
import dev.reeve.base.http.JsonRequest;
import dev.reeve.base.json.Json;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** GitHub and Gitea, whose APIs for pull requests differ only in how an open one is found. */
final class RestForge implements Forge {
  private static final Http.Limits LIMITS =
      new Http.Limits(Duration.ofSeconds(60), Duration.ofMinutes(2), 32 * 1024 * 1024);
  private static final int MOST_PAGES = 200;

  private record Answer(int status, JsonNode body) {}

  private final Http http;
  private final ForgeSite site;
  private final Remote remote;

  RestForge(Http http, ForgeSite site, Remote remote) {
    this.http = http;
    this.site = site;
    this.remote = remote;
  }

  /** Whether Gitea's API answers there. It is asked without a credential. */
  static boolean isGitea(Http http, ForgeSite site) throws InterruptedException {
    var limits = new Http.Limits(Duration.ofSeconds(10), Duration.ofSeconds(10), 64 * 1024);
    try {
      var request = new JsonRequest("GET", URI.create(site.api() + "/version"), Map.of(), _ -> {});
      JsonNode answer = send(http, request, limits).body();
      // One that hides everything from visitors still says so in its own words.
      return (answer.size() == 1 && answer.path("version").isString())
          || text(answer, "/message").startsWith("Only signed in user");
    } catch (HttpFailure | IllegalArgumentException _) {
      return false;
    }
  }

  @Override
  public Opened open(Proposal proposal) throws InterruptedException {
    String byHand =
        "%s/compare/%s...%s"
            .formatted(site.page(), encoded(proposal.base()), encoded(proposal.branch()));
    try {
      Optional<Login> login = Login.find(site, remote);
      return login.isPresent()
          ? open(proposal, login.get())
          : new BranchOnly(
              "Reeve has no credential for the API of %s. Open the pull request at %s\nFor Reeve to open the next one, %s."
                  .formatted(site.authority(), byHand, Login.advice(site, remote.url())));
    } catch (Failure failure) {
      throw new Failure(
          failure.kind(),
          failure.code(),
          failure.getMessage() + "\nThe pull request can be opened at " + byHand,
          failure);
    }
  }

  @Override
  public void close(String branch, String why) throws InterruptedException {
    Optional<Login> login = Login.find(site, remote);
    Optional<JsonNode> open = login.isEmpty() ? Optional.empty() : findOpen(branch, login.get());
    if (open.isPresent()) {
      var fields = Map.of("state", "closed", "body", text(open.get(), "/body") + "\n\n" + why);
      var _ = call(login.get(), "PATCH", "/" + open.get().path("number").asLong(0), fields);
    }
  }

  private PullRequest open(Proposal proposal, Login login) throws InterruptedException {
    Optional<JsonNode> open = findOpen(proposal.branch(), login);
    String title = proposal.title();
    String body = proposal.body();
    String base = proposal.base();
    JsonNode pull =
        open.isPresent()
            ? call(
                login,
                "PATCH",
                "/" + open.get().path("number").asLong(0),
                Map.of("title", title, "body", body, "base", base))
            : call(
                login,
                "POST",
                "",
                Map.of("title", title, "body", body, "base", base, "head", proposal.branch()));
    if (text(pull, "/html_url").isEmpty()) {
      throw Failure.unavailable("forge_failed", site.api() + " did not answer as a forge does.");
    }
    return new PullRequest(pull.path("number").asLong(0), text(pull, "/html_url"), open.isEmpty());
  }

  private Optional<JsonNode> findOpen(String branch, Login login) throws InterruptedException {
    // Gitea cannot filter by branch, and may give fewer on a page than it is asked for.
    String query =
        switch (site.kind()) {
          case GITHUB ->
              "per_page=100&head=" + site.repository().split("/", 2)[0] + ":" + encoded(branch);
          case GITEA -> "limit=50";
        };
    for (int page = 1; page <= MOST_PAGES; page++) {
      JsonNode pulls = call(login, "GET", "?state=open&" + query + "&page=" + page, Map.of());
      // A fork may have a branch of the same name.
      Optional<JsonNode> found =
          pulls
              .valueStream()
              .filter(pull -> text(pull, "/head/ref").equals(branch))
              .filter(pull -> pull.at("/head/repo/id").equals(pull.at("/base/repo/id")))
              .findFirst();
      if (found.isPresent() || !pulls.isArray() || pulls.isEmpty()) {
        return found;
      }
    }
    return Optional.empty();
  }

  private JsonNode call(Login login, String method, String rest, Map<String, String> fields)
      throws InterruptedException {
    var request =
        new JsonRequest(
            method,
            URI.create(site.api() + "/repos/" + site.repository() + "/pulls" + rest),
            Map.of("Authorization", login.header(), "Accept", "application/json"),
            json -> json.writePOJO(fields));
    Answer answer;
    try {
      answer = send(http, request, LIMITS);
    } catch (HttpFailure e) {
      throw Failure.unavailable(
          "forge_failed", site.api() + " did not answer: " + login.quote(e.getMessage()) + ".");
    }
    if (answer.status() / 100 != 2) {
      throw Failure.unavailable(
          "forge_failed",
          "%s answered HTTP %d: %s.%s"
              .formatted(
                  site.api(),
                  answer.status(),
                  login.quote(complaint(answer.body())),
                  advice(answer.status(), login)));
    }
    return answer.body();
  }

  private static Answer send(Http http, JsonRequest request, Http.Limits limits)
      throws HttpFailure, InterruptedException {
    return http.send(
        request,
        limits,
        reply -> {
          try {
            return new Answer(reply.status(), Json.MAPPER.readTree(reply.text()));
          } catch (JacksonException _) {
            return new Answer(reply.status(), MissingNode.getInstance());
          }
        });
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
  private static String advice(int status, Login login) {
    return switch (status) {
      case 301, 307, 308 -> " If the repository has moved, update the remote's URL.";
      case 401, 403, 404 ->
          " The credential is from "
              + login.source()
              + ", and must be allowed to write pull requests.";
      default -> "";
    };
  }

  private static String text(JsonNode node, String pointer) {
    return node.at(pointer).isString() ? node.at(pointer).asString() : "";
  }

  private static String encoded(String branch) {
    return URLEncoder.encode(branch, UTF_8).replace("%2F", "/");
  }
}
