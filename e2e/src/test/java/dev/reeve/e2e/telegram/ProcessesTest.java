package dev.reeve.e2e.telegram;

import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.mcp.Peers;
import dev.reeve.e2e.outside.BotServer;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.stack.fixture.TestServers;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("telegram")
class ProcessesTest {
  private static final long USER = 77;

  @AutoClose private final Bot bot = new Bot();
  private final Reeve reeve = bot.reeve();
  private final Phone phone = Phone.privateChat(bot.server(), USER);
  private final String database = TestServers.shared().newDatabase();

  @Test
  void anOwnerIsPairedOnceOneWorkerHasTheBotAtATimeAndAWebhookNeedsItsSecret() throws Exception {
    Script script = reeve.provider().script(prompt -> say("Step " + prompt.step()));
    String role = reeve.role("chat", script);
    configure("role: " + role);
    Command first = reeve.up("--only", "worker");
    Wait.until("the first worker has the bot", () -> bot.server().calls().findAny().isPresent());
    configure("role: " + role + ", webhook-url: \"https://bot.example.com/telegram/webhook\"");
    reeve.up();

    phone.write("Hello, as a stranger.");
    assertThat(phone.command("/start pair_000000000000")).contains("wrong");
    Json pairing = reeve.run("telegram", "pair", "--json").json();
    assertThat(pairing.text("link"))
        .isEqualTo("https://t.me/" + BotServer.USERNAME + "?start=" + pairing.text("code"));
    assertThat(phone.command("/start " + pairing.text("code"))).startsWith("Paired");
    assertThat(
            Phone.privateChat(bot.server(), Bot.STRANGER).command("/start " + pairing.text("code")))
        .contains("wrong");
    assertThat(phone.command("Hello.")).isEqualTo("Step 0");
    bot.settle();
    assertThat(bot.server().updates().webhook()).isEmpty();
    assertThat(reeve.run("telegram", "status").expect(0))
        .contains(BotServer.USERNAME, "77 (User 77)");
    assertThat(bot.server().calls().filter(call -> call.method().equals("getMe"))).hasSize(1);

    bot.server().updates().loseNextWebhook();
    first.process().destroyForcibly();
    first.process().onExit().join();

    String secret =
        Wait.forValue("the webhook", bot.server().updates()::webhook).text("secret_token");
    Map<String, Object> update = phone.write("Through the webhook.");
    assertThat(
            List.of(
                deliver(update, "wrong"),
                deliver(update, secret),
                deliver(update, secret),
                deliver(Map.of(), secret)))
        .containsExactly(401, 200, 200, 400);
    phone.await("Step 1");
    assertThat(reeve.run("status").expect(0))
        .contains("cannot deliver to the webhook: Connection refused");
    assertThat(reeve.run("doctor").toString())
        .containsPattern("ok +telegram +@" + BotServer.USERNAME);

    reeve.api().delete("/telegram/owners/" + USER);
    assertThat(deliver(phone.write("No longer an owner."), secret)).isEqualTo(200);
    bot.settle();
    assertThat(script.lastPrompt().userTexts()).containsExactly("Hello.", "Through the webhook.");
    assertThat(reeve.api().list("/sessions")).singleElement().matches(it -> it.number("turn") == 2);

    for (String issue : List.of("first", "second")) {
      Card card =
          reeve
              .session(bot.script(calls(Call.fileIssue(issue))), "profile: manual")
              .park("File it.");
      Wait.until("a card without an owner is marked", () -> card.show().has("undelivered"));
    }
    assertThat(bot.server().violations()).isEmpty();
  }

  @Test
  void aLoginLoadsTheRealTdlibAndGetsAsFarAsThePhoneNumberWithoutANetwork() throws IOException {
    reeve.configure(
        "telegram: { tdlib: \"%s\" }"
            .formatted(Peers.MODULES.resolve("@prebuilt-tdlib/linux-x64-glibc/libtdjson.so")));
    Command login =
        reeve.startUnder(List.of("unshare", "--map-root-user", "--net"), "telegram", "login");

    login.type("1");
    login.type("dummy");

    Command.Exit exit = login.finish();
    exit.expect(1);
    assertThat(exit.err()).contains("Phone number", "The input ended");
    assertThat(reeve.home().resolve("telegram/default/account.json")).doesNotExist();
  }

  private int deliver(Map<String, Object> update, String secret) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(reeve.api().url() + "/telegram/webhook"))
            .header("Content-Type", "application/json")
            .header("X-Telegram-Bot-Api-Secret-Token", secret)
            .POST(HttpRequest.BodyPublishers.ofString(Json.write(update)))
            .build();
    return reeve.api().http().send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
  }

  private void configure(String more) {
    TestServers servers = TestServers.shared();
    reeve.configure(
        """
        servers: { postgres: "%s", redis: "%s", temporal: "%s" }
        timing: { sweep: 500ms, heartbeat-timeout: 5s }
        telegram: { api-url: "%s", %s }
        """
            .formatted(
                database, servers.redisUrl(), servers.temporalAddress(), bot.server().url(), more));
  }
}
