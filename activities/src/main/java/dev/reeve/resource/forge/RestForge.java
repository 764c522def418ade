package dev.reeve.resource.forge;

import static dev.reeve.resource.forge.PullsApi.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.HttpFailure;
import dev.reeve.base.http.JsonRequest;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** GitHub and Gitea, whose APIs for pull requests differ only in how an open one is found. */
final class RestForge implements Forge {
  private static final int MOST_PAGES = 200;

  /** Gitea keeps no more of a title, and GitHub refuses more of a body. */
  private static final int LONGEST_TITLE = 255;

  private static final int LONGEST_BODY = 65_536;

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
      JsonNode answer = http.send(request, limits, PullsApi::body);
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
      if (login.isPresent()) {
        var api = new PullsApi(http, site, login.get());
        return api.patiently(() -> open(proposal, api));
      }
      return new BranchOnly(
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
    if (login.isEmpty()) {
      return;
    }
    var api = new PullsApi(http, site, login.get());
    Optional<JsonNode> open = api.patiently(() -> findOpen(branch, api));
    if (open.isPresent()) {
      String body = cut(text(open.get(), "/body") + "\n\n" + why, LONGEST_BODY);
      String number = "/" + open.get().path("number").asLong(0);
      var _ =
          api.patiently(() -> api.call("PATCH", number, Map.of("state", "closed", "body", body)));
    }
  }

  private PullRequest open(Proposal proposal, PullsApi api) throws InterruptedException {
    Optional<JsonNode> open = findOpen(proposal.branch(), api);
    String title = cut(proposal.title(), LONGEST_TITLE);
    String body = cut(proposal.body(), LONGEST_BODY);
    String base = proposal.base();
    JsonNode pull =
        open.isPresent()
            ? api.call(
                "PATCH",
                "/" + open.get().path("number").asLong(0),
                Map.of("title", title, "body", body, "base", base))
            : api.call(
                "POST",
                "",
                Map.of("title", title, "body", body, "base", base, "head", proposal.branch()));
    if (text(pull, "/html_url").isEmpty()) {
      throw Failure.unavailable("forge_failed", site.api() + " did not answer as a forge does.");
    }
    return new PullRequest(pull.path("number").asLong(0), text(pull, "/html_url"), open.isEmpty());
  }

  private Optional<JsonNode> findOpen(String branch, PullsApi api) throws InterruptedException {
    // Gitea cannot filter by branch, and may give fewer on a page than it is asked for.
    String query =
        switch (site.kind()) {
          // The filter needs the owner's name, which a move may have changed.
          case GITHUB ->
              api.hasMoved()
                  ? "per_page=100"
                  : "per_page=100&head="
                      + site.repository().split("/", 2)[0]
                      + ":"
                      + encoded(branch);
          case GITEA -> "limit=50";
        };
    for (int page = 1; page <= MOST_PAGES; page++) {
      JsonNode pulls = api.call("GET", "?state=open&" + query + "&page=" + page, Map.of());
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

  private static String cut(String text, int longest) {
    return text.codePointCount(0, text.length()) <= longest
        ? text
        : text.substring(0, text.offsetByCodePoints(0, longest - 1)) + "…";
  }

  private static String encoded(String branch) {
    return URLEncoder.encode(branch, UTF_8).replace("%2F", "/");
  }
}
