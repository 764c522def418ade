package dev.reeve.e2e.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Fixtures;
import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.AdmissionPolicy;
import dev.reeve.e2e.outside.BotServer;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** A Reeve with a bot. Most tests share one, and keep apart by topics. */
record Bot(Reeve reeve, BotServer server, AdmissionPolicy policy) implements AutoCloseable {
  static final long OWNER = 42;
  static final long STRANGER = 666;

  /** Gives a test method the shared one, and fails it if Telegram's limits were broken. */
  static final class Shared implements ParameterResolver, AfterEachCallback {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Bot.class;
    }

    @Override
    public Bot resolveParameter(ParameterContext parameter, ExtensionContext context) {
      Bot bot = of(context);
      if (bot.reeve().server() == null) {
        bot.reeve()
            .configure(
                """
                timing: { sweep: 500ms, heartbeat-timeout: 5s }
                prices: { chat/priced: { input: 2, output: 10 } }
                telegram: { api-url: "%s", owners: [%d] }
                admission: { roles: [routed], %s }
                """
                    .formatted(bot.server().url(), OWNER, bot.policy().settings()));
        bot.reeve().up();
      }
      return bot;
    }

    @Override
    public void afterEach(ExtensionContext context) {
      Bot bot = of(context);
      bot.server().stopRefusing();
      assertThat(bot.server().violations()).isEmpty();
      assertThat(bot.reeve().server().output()).doesNotContain(BotServer.TOKEN, "connection-");
    }

    private static Bot of(ExtensionContext context) {
      return Fixtures.passing(context, Bot.class, Bot::new);
    }
  }

  Bot() {
    this(new Reeve(), new BotServer(), new AdmissionPolicy());
    reeve.machine().environment().put("TELEGRAM_BOT_TOKEN", BotServer.TOKEN);
  }

  Phone controlChat() {
    return Phone.privateChat(server, OWNER);
  }

  /** A new topic of the owner's private chat, whose session has a new role. */
  Phone topic(Script script, String... settings) {
    return topicIn(OWNER, script, settings);
  }

  Phone topicIn(long chat, Script script, String... settings) {
    var phone = new Phone(server, OWNER, chat, server.nextId());
    assertThat(phone.command("/role " + reeve.role("chat", script, settings)))
        .startsWith("New session");
    return phone;
  }

  /** Writes a role under a name that the settings know. */
  void defineRole(String name, Script script, String... settings) {
    Path written = reeve.roleFile(reeve.role("chat", script, settings));
    Unchecked.get(() -> Files.move(written, reeve.roleFile(name), StandardCopyOption.ATOMIC_MOVE));
  }

  Script script(Reply... steps) {
    return reeve.provider().script(steps);
  }

  Session sessionOf(Phone phone) {
    return session(phone.command("/status").split(" ", -1)[1]);
  }

  Session session(String id) {
    return new Session(
        reeve.api(),
        id,
        reeve.api().get("/sessions/" + id).expect(200).text("role"),
        Optional.empty());
  }

  /** Waits until every update has been dealt with, and all that followed from it is sent. */
  void settle() {
    Wait.until(
        "the outbox is empty",
        () ->
            server.updates().areAcknowledged()
                && reeve.api().get("/telegram").expect(200).number("queued") == 0);
  }

  @Override
  public void close() throws IOException {
    try (server;
        policy) {
      reeve.close();
    }
  }
}
