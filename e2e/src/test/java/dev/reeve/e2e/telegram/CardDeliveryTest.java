package dev.reeve.e2e.telegram;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.BotMessage;
import dev.reeve.e2e.outside.BotRefusal;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Session;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("telegram")
@ExtendWith(Bot.Shared.class)
class CardDeliveryTest {
  private static final String MANUAL = "profile: manual";
  private final String issue = unique("issue");

  @Test
  void aGroupGetsOnlyTheCardsThatItsOwnSessionWaitsOn(Bot bot) {
    Script script = bot.script(calls(fileIssue(issue)), say("Over."));
    Phone own = bot.topic(script, MANUAL);
    Phone group = bot.topicIn(-100_789, script, MANUAL);
    own.write("File it.");
    own.await(issue, "Why:");

    assertThat(group.command("/approvals")).contains("your private chat");
    bot.controlChat().await(issue);
    assertThat(group.holding(issue)).isEmpty();

    group.write("File it too.");
    group.press(group.await(issue, "Waiting: 2 calls"), "Deny");

    own.await(issue, "Denied by telegram:42");
    own.await("Over.");
    group.await("Over.");
  }

  @Test
  void theCardAndTheAnswerOfAGroupThatIsClosedToTheBotGoToTheOwner(Bot bot) {
    String answer = unique("answer");
    Phone group = bot.topicIn(-100_987, bot.script(calls(fileIssue(issue)), say(answer)), MANUAL);
    bot.server()
        .refuse(
            call -> call.chat() == group.chat(),
            BotRefusal.of(400, "Bad Request: message thread not found"));
    Phone owner = bot.controlChat();

    group.write("File it.");
    owner.press(owner.await(issue, "Why:"), "Approve once");

    assertThat(owner.await(answer).id())
        .isGreaterThan(owner.await("What follows", "thread not found").id());
    bot.settle();
    assertThat(owner.holding(answer)).hasSize(1);
  }

  @Test
  void aCardBehindAMessageThatAProxyRefusesIsMarkedAndNeitherIsLost(Bot bot) {
    Phone phone = bot.controlChat();
    String command = "/" + unique("c").replaceAll("\\W", "");
    bot.server().refuse(call -> call.text("text").contains(command), BotRefusal.byProxy(403));
    phone.write(command);
    Wait.until(
        "the answer is tried",
        () -> bot.server().calls().anyMatch(call -> call.text("text").contains(command)));

    Session session = bot.reeve().session(bot.script(calls(fileIssue(issue))), MANUAL);
    Card ledger = session.park("File it.");

    Wait.until("the card is marked", () -> ledger.show().has("undelivered"));
    bot.server().stopRefusing();
    assertThat(phone.await(command).id()).isLessThan(phone.await(issue).id());
    Wait.until("the mark is gone", () -> !ledger.show().has("undelivered"));
    session.stop();
  }

  @Test
  void aCardWhoseSendingWasNotConfirmedIsStillEditedOnceItIsPressed(Bot bot) {
    Phone phone = bot.topic(bot.script(calls(fileIssue(issue)), say("Filed.")), MANUAL);
    bot.server()
        .refuseOnce(
            call -> call.text("text").contains("Why:") && call.text("text").contains(issue),
            BotRefusal.lostAnswer());
    phone.write("File it.");

    phone.press(phone.await(issue, "Why:"), "Approve once");

    phone.await("Filed.");
    Wait.until(
        "each copy shows the outcome",
        () ->
            phone.holding(issue).stream()
                .map(BotMessage::text)
                .allMatch(text -> text.contains("Approved")));
    assertThat(bot.reeve().tracker().effects(issue)).isOne();
  }
}
