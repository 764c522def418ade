package dev.reeve.e2e.telegram;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.mcp.Browser;
import dev.reeve.e2e.mcp.Peers;
import dev.reeve.e2e.outside.BotMessage;
import dev.reeve.e2e.outside.BotRefusal;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Api;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("telegram")
@ExtendWith(Bot.Shared.class)
class CardsTest {
  private static final String MANUAL = "profile: manual";
  private static final String ONCE = "Approve once";

  @Test
  void aCardRaisedBeforeAKillIsPressedAfterItAndItsActionRunsOnce(Bot bot) {
    String issue = unique("issue");
    Phone phone = bot.topic(bot.script(calls(fileIssue(issue)), say("Filed.")), MANUAL);
    phone.write("File it.");
    BotMessage card = phone.await(issue, "Why:", "Waiting: 1 call", "role role");
    assertThat(card.buttons()).containsOnlyKeys(ONCE, "For this session", "Always", "Deny");
    Phone cutOff = bot.topic(bot.script(say("a".repeat(4_000) + "\n\n" + "b".repeat(4_000))));
    bot.server()
        .refuse(
            call -> call.method().equals("sendMessage") && call.text("text").contains("bbb"),
            BotRefusal.of(502, "Bad Gateway"));
    cutOff.write("Write.");
    Wait.until(
        "the second part is tried",
        () ->
            bot.server()
                .calls()
                .anyMatch(call ->
                    call.method().equals("sendMessage") && call.text("text").contains("bbb")));

    ProcessHandle daemon = bot.reeve().server().process();
    daemon.destroyForcibly();
    daemon.onExit().join();
    bot.server().stopRefusing();
    bot.server()
        .refuse(
            call -> call.method().equals("answerCallbackQuery"),
            BotRefusal.of(400, "Bad Request: query is too old"));
    phone.press(card, ONCE);
    bot.reeve().up();

    phone.await("Filed.");
    assertThat(phone.await(issue, "Approved by telegram:42").buttons()).isEmpty();
    cutOff.await("bbb");
    bot.settle();
    assertThat(bot.reeve().tracker().effects(issue)).isEqualTo(1);
    assertThat(phone.holding(issue)).hasSize(1);
    assertThat(cutOff.holding("aaa")).hasSize(1);
  }

  @Test
  void aStrangersPressDecidesNothingAndADoublePressDecidesOnce(Bot bot) {
    String issue = unique("issue");
    Session session =
        bot.reeve().session(bot.script(calls(fileIssue(issue)), say("Filed.")), MANUAL);
    Card ledger = session.park("File it.");
    Phone phone = bot.controlChat();
    BotMessage card = phone.await(issue, session.id());
    Phone stranger = phone.heldBy(Bot.STRANGER);

    assertThat(stranger.awaitToast(stranger.press(card, ONCE))).contains("Only an owner");
    stranger.reply(card, "No.");
    bot.settle();
    assertThat(ledger.status()).isEqualTo("pending");

    List<String> presses =
        List.of(phone.press(card, ONCE), phone.press(card, ONCE), phone.press(card, "Deny"));
    assertThat(presses.stream().map(phone::awaitToast))
        .containsExactly(
            "Approved by telegram:42",
            "Approved by telegram:42",
            "Approval " + ledger.id() + " is already approved with the scope once.");
    session.awaitAnswer(1);
    assertThat(bot.reeve().tracker().effects(issue)).isEqualTo(1);
  }

  @Test
  void aPressThatRacesADecisionOverRestLeavesOneOutcomeEverywhere(Bot bot) {
    Phone phone = bot.controlChat();
    for (int round = 0; round < Size.of(2, 20); round++) {
      String issue = unique("issue");
      Session session =
          bot.reeve().session(bot.script(calls(fileIssue(issue)), say("Over.")), MANUAL);
      Card ledger = session.park("File it.");
      String press = phone.press(phone.await(issue), ONCE);
      for (int look = 0; look < round * 2; look++) {
        ledger.show();
      }
      boolean denied = ledger.decide(Map.of("decision", "deny")).status() == 200;

      assertThat(phone.awaitToast(press)).contains(denied ? "already denied" : "Approved");
      assertThat(
              phone.await(issue, denied ? "Denied by operator" : "Approved by telegram").buttons())
          .isEmpty();
      session.awaitAnswer(1);
      assertThat(bot.reeve().tracker().effects(issue)).isEqualTo(denied ? 0 : 1);
    }
  }

  @Test
  void aPressCoversOnlyTheWaitersThatItsMessageShowed(Bot bot) {
    String issue = unique("issue");
    String role =
        bot.reeve().role("chat", bot.script(calls(fileIssue(issue)), say("Over.")), MANUAL);
    Phone phone = bot.controlChat();
    Session first = bot.reeve().session(role);
    first.park("File it.");
    BotMessage earlier = phone.await(issue);
    Session second = bot.reeve().session(role);
    second.park("File it.");
    assertThat(phone.await(issue, "Waiting: 2 calls", second.id()).id()).isEqualTo(earlier.id());

    phone.press(earlier, "For this session");

    first.awaitAnswer(1);
    phone.await(issue, "Approved for the session");
    BotMessage later = phone.await(issue, "Waiting: 1 call", second.id());
    second.stop();
    assertThat(phone.await(issue, "Withdrawn").id()).isEqualTo(later.id());
    assertThat(bot.reeve().tracker().effects(issue)).isEqualTo(1);
  }

  @Test
  void aReplyGivesAReasonOrAnAnswerAndAButtonPicksAChoice(Bot bot) {
    String issue = unique("issue");
    Script script =
        bot.script(
            calls(fileIssue(issue)),
            calls(Call.of("ask_owner", Map.of("question", "Which folder?"))),
            calls(
                Call.of(
                    "ask_owner",
                    Map.of("question", "Which colour?", "choices", List.of("red", "green")))),
            say("Over."));
    Phone phone = bot.topic(script, MANUAL);
    phone.write("Go.");

    BotMessage card = phone.await(issue, "Why:");
    phone.reply(card, "It is a duplicate.");
    phone.reply(phone.await("Which folder?", "Why:"), "/tmp");
    phone.press(phone.await("Which colour?", "2. green"), "2. green");

    phone.await("Over.");
    assertThat(script.lastPrompt().toolResults())
        .satisfiesExactly(
            denied -> assertThat(denied).contains("Denied", "It is a duplicate."),
            folder -> assertThat(folder).contains("/tmp"),
            colour -> assertThat(colour).contains("green"));
    phone.reply(card, "Yes after all.");
    phone.await("settled already");
    assertThat(bot.reeve().tracker().effects(issue)).isZero();
  }

  @Test
  @Tag("full")
  void aSpentBudgetAndASignInAreCardsLikeAnyOther(Bot bot) throws IOException {
    Reeve reeve = bot.reeve();
    String script = Peers.SCRIPTS.resolve("protected-server.mjs").toString();
    try (Command peer =
        reeve.machine().start(List.of(Peers.NODE, script, Peers.MODULES.toString()))) {
      String server = unique("s");
      reeve
          .api()
          .post(
              "/mcp/servers",
              Map.of(
                  "name",
                  server,
                  "url",
                  peer.awaitOutput("listening on (\\S+)") + "/mcp/" + server))
          .expect(201);
      Script model =
          bot.script(
              calls(Call.of("mcp__" + server + "__read", Map.of("key", server))), say("Read."));
      String role =
          reeve.role("chat", model, "profile: autonomous", "budget: { turn: { calls: 1 } }");
      Files.writeString(
          reeve.roleFile(role),
          Files.readString(reeve.roleFile(role)).replace("[tracker]", "[" + server + "]"));
      var group = new Phone(bot.server(), Bot.OWNER, -100_456, 0);
      group.command("/role " + role);
      group.write("Read.");

      BotMessage card = group.await("Sign-in", server);
      assertThat(card.buttons()).containsOnlyKeys("Sign in", "Deny");
      group.press(card, "Sign in");
      String link =
          bot.controlChat().await("This link works once").text().lines().toList().getLast();
      group.write(Browser.signIn(link));
      group.await("Sign-in", "Approved by telegram:42");
      group.press(group.await("Budget", "Allow as much again"), ONCE);

      group.await("Read.");
      assertThat(model.lastPrompt().userTexts()).containsExactly("Read.");
    }
  }

  @Test
  void aLongSubjectIsSentWholeBeforeItsButtonsOrElseCannotBeApproved(Bot bot) {
    String command = "echo " + "x".repeat(6_000) + " <b>&\u202e; rm -rf tail";
    Phone phone = bot.topic(bot.script(calls(Call.shell(command))), MANUAL);
    phone.write("Go.");
    BotMessage card = phone.await("only the start");
    BotMessage file = phone.await("rm -rf tail");
    assertThat(file.text()).endsWith(command.replace("\u202e", "<U+202E>"));
    assertThat(file.id()).isLessThan(card.id());
    assertThat(card.text()).contains(file.fileName());
    assertThat(card.buttons()).containsKey(ONCE);
    phone.write("/stop");

    bot.server()
        .refuse(
            call -> call.method().equals("sendDocument"),
            BotRefusal.of(400, "Bad Request: not enough rights"));
    Phone other = bot.topic(bot.script(calls(Call.shell(command))), MANUAL);
    other.write("Go.");
    assertThat(other.await("could not be sent").buttons()).containsOnlyKeys("Deny");
    other.write("/stop");
    other.await("Stopped.");
  }

  @Test
  void aCardThatCannotBeDeliveredSaysSoAndStaysAnswerable(Bot bot) {
    String issue = unique("issue");
    bot.server()
        .refuse(
            call -> call.text("text").contains(issue),
            BotRefusal.of(403, "Forbidden: bot was blocked by the user"));
    Session session =
        bot.reeve().session(bot.script(calls(fileIssue(issue)), say("Filed.")), MANUAL);
    Card ledger = session.park("File it.");

    Wait.until("the card is marked", () -> ledger.show().has("undelivered"));
    assertThat(bot.reeve().run("approvals", "show", ledger.id()).expect(0))
        .contains("Not delivered", "blocked by the user");
    bot.server().stopRefusing();
    bot.controlChat().write("/approvals");
    bot.controlChat().await(issue);
    Wait.until("the mark is gone", () -> !ledger.show().has("undelivered"));
    Api api = bot.reeve().api();
    Map<String, String> alice = Map.of("name", unique("alice"), "level", "approver");
    new Card(api.withToken(api.post("/tokens", alice).expect(201).text("token")), ledger.id())
        .approve();

    bot.controlChat().await(issue, "Approved by " + alice.get("name"));
    assertThat(session.awaitAnswer(1)).isEqualTo("Filed.");
  }
}
