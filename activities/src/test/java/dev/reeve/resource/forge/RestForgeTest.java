package dev.reeve.resource.forge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.Config.ForgeKind;
import dev.reeve.base.http.ScriptedServer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestForgeTest {
  private static final Forge.Proposal FIX = new Forge.Proposal("reeve/a", "main", "Fix", "Why");
  private static final String PULL =
      """
      {"number": 7, "html_url": "https://forge.invalid/7", "base": {"repo": {"id": 1}},
       "head": {"ref": "reeve/a", "repo": {"id": %d}}}\
      """;

  private final ScriptedServer server = new ScriptedServer();
  private final String host = server.url("").getAuthority();
  private Clone user;

  @BeforeEach
  void pointAtAGitHubWithNoPullRequests(@TempDir Path root) throws Exception {
    user = new Clone(root);
    user.run("git remote set-url origin " + server.url("/acme/app.git"));
    user.configured.put(host, new Config.Forge(host, ForgeKind.GITHUB, null, "FORGE_TOKEN"));
    server.script =
        request -> request.replyJson(request.line().startsWith("GET") ? "[]" : PULL.formatted(1));
  }

  @AfterEach
  void close() throws Exception {
    user.close();
    server.close();
  }

  @Test
  void gitHubIsAskedForTheBranchsPullRequestAndThenToOpenOne() throws Exception {
    user.environment.put("FORGE_TOKEN", "configured");

    assertThat(user.forge().open(FIX))
        .isEqualTo(new Forge.PullRequest(7, "https://forge.invalid/7", true));
    assertThat(server.requests)
        .extracting(ScriptedServer.Request::line)
        .containsExactly(
            "GET /api/v3/repos/acme/app/pulls?state=open&per_page=100&head=acme:reeve/a&page=1 HTTP/1.1",
            "POST /api/v3/repos/acme/app/pulls HTTP/1.1");
    assertThat(server.requests.getLast().body())
        .contains(
            "\"head\":\"reeve/a\"", "\"base\":\"main\"", "\"title\":\"Fix\"", "\"body\":\"Why\"");
  }

  @Test
  void aGiteaIsRecognisedAndItsOpenPullRequestFoundPastAForksOnALaterPage() throws Exception {
    user.configured.clear();
    user.environment.put("GITEA_TOKEN", "usual");
    user.environment.put("GITEA_INSTANCE_URL", server.url("/").toString());
    server.script =
        request -> {
          String pull = PULL.formatted(request.line().contains("page=1") ? 2 : 1);
          String answer = request.line().startsWith("GET") ? "[" + pull + "]" : pull;
          request.replyJson(request.line().contains("/version") ? "{\"version\":\"1\"}" : answer);
        };

    assertThat(user.forge().open(FIX))
        .isEqualTo(new Forge.PullRequest(7, "https://forge.invalid/7", false));
    assertThat(server.requests).hasSize(4);
    assertThat(server.requests.getFirst().headers()).doesNotContainKey("Authorization");
    assertThat(server.requests.getLast().line())
        .startsWith("PATCH /api/v1/repos/acme/app/pulls/7 ");
  }

  @Test
  void anUnknownHostGetsOnlyTheBranch() throws Exception {
    user.configured.clear();
    server.script = request -> request.reply(404, "text/html", "<h1>No</h1>");

    assertThat(user.forge().open(FIX).toString()).contains("name it under forges");
  }

  @Test
  void aTokenForAnotherHostIsNeverSent() throws Exception {
    user.environment.put("GITHUB_TOKEN", "for-the-public-one");
    user.environment.put("GH_ENTERPRISE_TOKEN", "for-some-other");

    assertThat(user.forge().open(FIX).toString())
        .contains(server.url("/acme/app/compare/main...reeve/a").toString(), "set FORGE_TOKEN");
    assertThat(server.requests).isEmpty();
  }

  @Test
  void eachSourceOfCredentialsComesBeforeTheLast() throws Exception {
    user.run(
        "git config credential.helper store; echo http://me:stored@"
            + host
            + " > ~/.git-credentials");
    assertThat(authorization()).isEqualTo("Bearer stored");
    user.run("git remote set-url origin http://me:in%2Durl@" + host + "/acme/app");
    assertThat(authorization()).isEqualTo("Bearer in-url");
    user.run("echo from-gh > ~/gh-" + host);
    assertThat(authorization()).isEqualTo("Bearer from-gh");
    user.environment.put("GH_HOST", host);
    user.environment.put("GH_ENTERPRISE_TOKEN", "usual");
    assertThat(authorization()).isEqualTo("Bearer usual");
    user.environment.put("FORGE_TOKEN", "configured\n");
    assertThat(authorization()).isEqualTo("Bearer configured");
  }

  @Test
  void aRefusalIsQuotedWithoutTheTokenAndWithTheLink() {
    user.environment.put("FORGE_TOKEN", "hidden-token");
    server.script =
        request ->
            request.reply(
                422,
                "application/json",
                """
                {"message": "Validation Failed", "errors": [
                  {"field": "base", "code": "invalid"}, {"message": "Not with hidden-token"}]}\
                """);

    assertThatThrownBy(() -> user.forge().open(FIX))
        .hasMessageContainingAll("HTTP 422: Validation Failed; base invalid; Not with", "/compare/")
        .hasMessageNotContaining("hidden-token");
  }

  @Test
  void aMovedRepositoryIsFollowedWithinItsApiAlone() throws Exception {
    user.environment.put("FORGE_TOKEN", "configured");
    var usual = server.script;
    var location = new AtomicReference<>(server.url("/api/v3/repositories/1/pulls?page=1"));
    server.script =
        request -> {
          if (request.line().contains("/acme/")) {
            request.reply(301, "application/json", "{}", "Location: " + location.get());
          } else {
            usual.answer(request);
          }
        };

    assertThat(user.forge().open(FIX)).isInstanceOf(Forge.PullRequest.class);
    assertThat(server.requests.getLast().line()).startsWith("POST /api/v3/repositories/1/pulls ");

    location.set(server.url("/elsewhere/repositories/1/pulls"));
    assertThatThrownBy(() -> user.forge().open(FIX)).hasMessageContaining("update the remote");
    assertThat(server.requests).hasSize(4);
  }

  @Test
  void aPullRequestThatWasOpenedBehindAGatewaysErrorIsFoundAndNotOpenedAgain() throws Exception {
    user.environment.put("FORGE_TOKEN", "configured");
    server.script =
        request -> {
          switch (server.requests.size()) {
            case 1 -> request.replyJson("[]");
            case 2 -> request.reply(502, "text/html", "");
            case 3 -> request.reply(429, "application/json", "{}", "Retry-After: 0");
            case 4 -> request.replyJson("[" + PULL.formatted(1) + "]");
            default -> request.replyJson(PULL.formatted(1));
          }
        };

    assertThat(user.forge().open(FIX)).isInstanceOf(Forge.PullRequest.class);
    assertThat(server.requests)
        .map(request -> request.line().replaceFirst(" .*", ""))
        .containsExactly("GET", "POST", "GET", "GET", "PATCH");
  }

  @Test
  void aLongRateLimitIsNamedAndNotBlamedOnTheCredential() {
    user.environment.put("FORGE_TOKEN", "configured");
    long reset = Instant.now().getEpochSecond() + 3_000;
    server.script =
        request ->
            request.reply(
                403,
                "application/json",
                "{\"message\": \"API rate limit exceeded\"}",
                "x-ratelimit-remaining: 0",
                "x-ratelimit-reset: " + reset);

    assertThatThrownBy(() -> user.forge().open(FIX))
        .hasMessageContaining("again at " + Instant.ofEpochSecond(reset))
        .hasMessageNotContaining("credential");
    assertThat(server.requests).hasSize(1);
  }

  @Test
  void aTitleAndABodyAreCutToWhatTheForgesTake() throws Exception {
    user.environment.put("FORGE_TOKEN", "configured");

    user.forge().open(new Forge.Proposal("reeve/a", "main", "t".repeat(300), "b".repeat(70_000)));

    assertThat(server.requests.getLast().json().path("title").asString()).hasSize(255);
    assertThat(server.requests.getLast().json().path("body").asString()).hasSize(65_536);
  }

  @Test
  void anEnterpriseUnderGheComHasItsApiOnAHostOfItsOwn() {
    var unnamed = new Config.Forge("", ForgeKind.GITHUB, null, null);

    assertThat(ForgeSite.of(unnamed, new RemoteUrl("acme@acme.ghe.com:a/b.git"), "a/b").api())
        .isEqualTo("https://api.acme.ghe.com");
  }

  @Test
  void gitHubComNeedsNoSettings() {
    var unnamed = new Config.Forge("", ForgeKind.GITHUB, null, null);
    var site = ForgeSite.of(unnamed, new RemoteUrl("ssh://git@ssh.github.com:443/a/b.git"), "a/b");

    assertThat(site.api()).isEqualTo("https://api.github.com");
    assertThat(site.page()).isEqualTo("https://github.com/a/b");
  }

  private String authorization() throws InterruptedException {
    user.forge().open(FIX);
    return server.requests.getLast().headers().get("Authorization");
  }
}
