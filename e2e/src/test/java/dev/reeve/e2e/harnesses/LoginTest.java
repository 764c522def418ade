package dev.reeve.e2e.harnesses;

import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.LoginServer;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Provider;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A Reeve that has no key for Anthropic or OpenAI, and logs in with the real CLIs. */
@Tag("harnesses")
class LoginTest {
  private static final String USERS_OWN = "{\"claudeAiOauth\":{\"accessToken\":\"the-users-own\"}}";
  private static final Reply ALLOW = say("{\"decision\": \"allow\", \"reason\": \"Asked for.\"}");

  @AutoClose private final Reeve reeve = new Reeve();
  @AutoClose private final LoginServer issuer = new LoginServer();

  @Test
  void everythingWorksOnSubscriptionsAlone() throws Exception {
    Path usersOwn =
        reeve
            .machine()
            .write(reeve.machine().userHome().resolve(".claude/.credentials.json"), USERS_OWN);
    try (var _ = new TunnelEnd(reeve.machine(), issuer.port())) {
      start();
      assertThat(session("claude:anthropic/sonnet").post("Hi.").expectProblem(400, "missing_key"))
          .contains("reeve login claude");

      logInToCodex();
      logInToClaude();
      assertThat(reeve.api().get("/logins").expect(200).list("items"))
          .extracting(login -> login.text("status"))
          .containsExactly("active", "active");
      assertThat(reeve.home().resolve("run/logins")).isEmptyDirectory();
      assertThat(reeve.api().list("/secrets")).isEmpty();

      aTurnAndItsPolicyModelRunOnThem();
      aRefusedTokenIsRefreshed();
      thePlannerAsksThroughThem();

      assertThat(reeve.run("logout", "claude").expect(0)).contains("logged out");
      assertThat(reeve.api().delete("/logins/codex").expect(200).text("outcome"))
          .isEqualTo("revoked");
      assertThat(issuer.refreshTokens()).isEmpty();
      session("codex:openai/gpt-5.5").post("Hi.").expectProblem(400, "missing_key");
      assertThat(usersOwn).hasContent(USERS_OWN);
    }
  }

  private void start() throws IOException {
    Agent.installAll(reeve);
    reeve.machine().environment().put("REEVE_CLAUDE_LOGIN_URL", issuer.url());
    reeve.machine().environment().put("REEVE_CODEX_LOGIN_URL", issuer.url());
    reeve.configure("policy: { model: \"claude:anthropic/judge\" }");
    Path file = reeve.home().resolve("reeve.yaml");
    String moved =
        "providers:\n  anthropic: { base-url: \"%1$s\" }\n  openai: { base-url: \"%1$s/v1\" }\n"
            .formatted(reeve.provider().url());
    reeve.machine().write(file, Files.readString(file).replace("providers:\n", moved));
    reeve.up();
  }

  private void logInToCodex() {
    Command login = reeve.start("login", "codex");
    login.awaitOutput(LoginServer.USER_CODE);
    assertThat(login.output()).contains(issuer.url() + "/codex/device");
    issuer.approveDevice();
    assertThat(login.finish().expect(0)).contains("logged in to codex as " + LoginServer.EMAIL);
  }

  private void logInToClaude() throws IOException {
    reeve.api().post("/logins/claude", "{}").expect(200);
    reeve
        .api()
        .post("/logins/claude/code", Map.of("code", "wrong#state"))
        .expectProblem(409, "sign_in_failed");

    Command login = reeve.start("login", "claude");
    login.awaitOutput("https://\\S+/oauth/authorize\\S+");
    login.type(LoginServer.CODE);
    login.awaitOutput("not the whole code");
    login.type(" " + LoginServer.CODE + "#state\r");
    assertThat(login.finish().expect(0)).contains("logged in to claude");
  }

  /** The default role names no runtime, and so gets the first login. */
  private void aTurnAndItsPolicyModelRunOnThem() {
    Script judge = reeve.provider().named("judge", _ -> ALLOW);
    Script agent =
        reeve
            .provider()
            .named(
                Provider.ANY_OTHER,
                prompt ->
                    prompt.step() > 0
                        ? say("Done.")
                        : calls(
                            Agent.CLAUDE.tracker("file_issue", "by subscription"),
                            Agent.CLAUDE.shell("env; cat /proc/*/environ; ls ~/.claude")));
    reeve.machine().write(reeve.roleFile("default"), "---\nmcp: [tracker]\n---\nWork.\n");
    Session session = reeve.session("default");

    assertThat(session.complete("File it.")).isEqualTo("Done.");

    String token = issuer.accessTokens().getLast();
    assertThat(reeve.tracker().effects("by subscription")).isOne();
    for (Prompt prompt : List.of(agent.lastPrompt(), judge.lastPrompt())) {
      assertThat(prompt.headers()).containsEntry("authorization", "Bearer " + token);
      assertThat(prompt.headers()).doesNotContainKey("x-api-key");
      assertThat(prompt.headers().get("anthropic-beta")).contains("oauth-");
      assertThat(prompt.text()).doesNotContain(token);
    }
    assertThat(judge.lastPrompt().tools()).isEmpty();
    assertThat(session.texts("model.answered", "purpose")).contains("policy");
  }

  private void thePlannerAsksThroughThem() {
    String unclear =
        "{\"objective\": \"A\", \"simple\": true, \"assumptions\": [], \"question\": \"Go where?\"}";
    Script model = reeve.provider().script(_ -> say(unclear));

    var goal = Map.of("goal", "Go.", "runtime", "claude:anthropic/" + model.name());
    reeve.api().post("/plans", goal).expect(202);

    Wait.until("the plan asks", () -> !reeve.api().cardsAbout("Go where?").isEmpty());
    assertThat(model.lastPrompt().key()).isIn(issuer.accessTokens());
  }

  private void aRefusedTokenIsRefreshed() {
    String first = issuer.accessTokens().getFirst();
    Script model =
        reeve
            .provider()
            .script(prompt ->
                prompt.key().equals(first) ? Reply.error(401, "Expired.") : say("Hello."));

    assertThat(session("codex:openai/" + model.name()).complete("Hi.")).isEqualTo("Hello.");

    assertThat(model.prompts())
        .extracting(Prompt::key)
        .containsExactly(first, issuer.accessTokens().getLast());
    assertThat(model.lastPrompt().headers())
        .containsEntry("chatgpt-account-id", LoginServer.ACCOUNT);
  }

  private Session session(String runtime) {
    reeve.machine().write(reeve.roleFile("named"), "---\nruntime: " + runtime + "\n---\nWork.\n");
    return reeve.session("named");
  }
}
