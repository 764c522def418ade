package dev.reeve.cli.resource;

import dev.reeve.base.config.ConfigFile;
import dev.reeve.base.config.TelegramSettings;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.channel.telegram.mtproto.Accounts;
import dev.reeve.channel.telegram.mtproto.Login;
import dev.reeve.channel.telegram.mtproto.NativeTdJson;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "telegram",
    addMethodSubcommands = false,
    description = "Approvals and chat from a phone.")
public final class TelegramCommand {
  private static final String CHATS = "/telegram/business-chats";
  private static final String CHAT_ID =
      "The other person's id, as `reeve telegram chats` lists it.";
  private static final String OWNER_ID =
      "Whose chat it is, if several owners have one with that person.";

  private final Client client = Client.fromEnvironment();

  @Command(name = "status", description = "Show the bot, its health and its owners.")
  int status(@Mixin Output output) {
    JsonNode status = client.api().get("/telegram");
    output.one(
        status,
        new Table()
            .column("Bot", "username")
            .column("Updates", "mode")
            .column("Health", it -> it.path("problem").asString("ok"))
            .column("Owners", TelegramCommand::owners)
            .column("Queued", "queued"));
    return status.path("healthy").asBoolean() ? 0 : 1;
  }

  @Command(name = "pair", description = "Make a one-time code, whose sender becomes an owner.")
  void pair(@Mixin Output output) {
    JsonNode pairing = client.api().post("/telegram/pairings", Json.MAPPER.createObjectNode());
    output.say(
        pairing,
        "Within ten minutes, send this to your bot in a private chat:\n\n  /start "
            + pairing.path("code").asString()
            + (pairing.has("link") ? "\n\nOr open " + pairing.path("link").asString() : "")
            + "\n\nWhoever sends it can run agents and approve what they do.");
  }

  @Command(name = "unpair", description = "Stop obeying a paired owner.")
  void unpair(
      @Parameters(paramLabel = "ID", description = "The owner's id.") long id,
      @Mixin Output output) {
    client.api().delete("/telegram/owners/" + id);
    output.say(Json.MAPPER.createObjectNode().put("id", id), id + " is no longer an owner.");
  }

  @Command(name = "chats", description = "List the business chats that a message has come from.")
  void chats(@Mixin Output output) {
    output.list(client.api().list(CHATS), chatTable(), "No business chats.");
  }

  @Command(name = "answer", description = "Have a business chat answered.")
  void answer(
      @Parameters(paramLabel = "CHAT", description = CHAT_ID) long chat,
      @Option(names = "--owner", paramLabel = "ID", description = OWNER_ID) @Nullable Long owner,
      @Mixin Output output) {
    choose(chat, owner, true, output);
  }

  @Command(name = "ignore", description = "Stop answering a business chat.")
  void ignore(
      @Parameters(paramLabel = "CHAT", description = CHAT_ID) long chat,
      @Option(names = "--owner", paramLabel = "ID", description = OWNER_ID) @Nullable Long owner,
      @Mixin Output output) {
    choose(chat, owner, false, output);
  }

  @Command(
      name = "login",
      description = "Log in to your account, so that agents can read its history.")
  void login(
      @Option(
              names = "--account",
              paramLabel = "NAME",
              defaultValue = Accounts.DEFAULT,
              description = "A name for it.")
          String name,
      @Mixin Output output)
      throws InterruptedException {
    Accounts.Account account = Login.run(accounts(), name, new LoginPrompts());
    output.say(
        Json.MAPPER.createObjectNode().put("account", name).put("user", account.user()),
        "Logged in as user " + account.user() + ".");
  }

  @Command(name = "logout", description = "End a login, and remove what was kept of the account.")
  void logout(
      @Option(
              names = "--account",
              paramLabel = "NAME",
              defaultValue = Accounts.DEFAULT,
              description = "Its name.")
          String name,
      @Mixin Output output)
      throws InterruptedException {
    boolean confirmed = accounts().logOut(name);
    output.say(
        Json.MAPPER.createObjectNode().put("account", name).put("confirmed", confirmed),
        confirmed
            ? "Logged out."
            : "Removed here, but Telegram did not confirm it. End the session \"Reeve\" under Devices in Telegram.");
  }

  private Accounts accounts() {
    TelegramSettings settings = ConfigFile.load(client.home().config()).telegram();
    if (settings == null) {
      throw Failure.conflict(
          "telegram_off", "Telegram is not set up. Add `telegram: {}` to reeve.yaml.");
    }
    return new Accounts(client.home().root(), () -> new NativeTdJson(settings.tdlib()));
  }

  private void choose(long chat, @Nullable Long owner, boolean answered, Output output) {
    String route = CHATS + "/" + (owner == null ? ownerOf(chat) : owner) + "/" + chat;
    output.one(
        client.api().post(route, Json.MAPPER.createObjectNode().put("answered", answered)),
        chatTable());
  }

  private long ownerOf(long chat) {
    List<JsonNode> found =
        client.api().list(CHATS).stream()
            .filter(known -> known.path("chat").asLong() == chat)
            .toList();
    if (found.size() != 1) {
      throw Failure.invalid(
          "chat_not_found",
          found.isEmpty()
              ? "`reeve telegram chats` does not list "
                  + chat
                  + ". To choose it beforehand, put it in telegram.business.chats."
              : "Several owners have a chat with " + chat + ". Name one with --owner.");
    }
    return found.getFirst().path("owner").asLong();
  }

  private static String owners(JsonNode status) {
    String owners =
        status
            .path("owners")
            .valueStream()
            .map(owner ->
                owner.path("id").asString()
                    + " ("
                    + owner.path("name").asString("in reeve.yaml")
                    + ")")
            .collect(Collectors.joining(", "));
    return owners.isEmpty() ? "none yet: run `reeve telegram pair`" : owners;
  }

  private static Table chatTable() {
    return new Table()
        .column("Chat", "chat")
        .column("Owner", "owner")
        .column("Answered", "answered")
        .timeColumn("Last message", "lastHeardAt")
        .column("Name", "name");
  }
}
