package dev.reeve.channel.telegram;

import com.pengrad.telegrambot.model.CallbackQuery;
import com.pengrad.telegrambot.model.Message;
import com.pengrad.telegrambot.model.User;
import com.pengrad.telegrambot.model.message.MaybeInaccessibleMessage;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.approval.Answer;
import dev.reeve.record.approval.Approval;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.approval.Cards;
import dev.reeve.record.approval.Decisions;
import dev.reeve.record.approval.Scope;
import dev.reeve.resource.oauth.Consents;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns an owner's presses and replies into decisions. */
final class CardAnswers {
  private final Cards cards;
  private final Decisions decisions;
  private final Supplier<Consents> consents;
  private final CardCopies copies;

  CardAnswers(Cards cards, Decisions decisions, Supplier<Consents> consents, CardCopies copies) {
    this.consents = consents;
    this.cards = cards;
    this.decisions = decisions;
    this.copies = copies;
  }

  /** Returns a few words on what came of it. */
  String press(Press press, CallbackQuery query, Sequel sequel) throws InterruptedException {
    MaybeInaccessibleMessage on = query.maybeInaccessibleMessage();
    if (on != null && copies.shownIn(on.chat().id(), on.messageId()).isEmpty()) {
      sequel.send(new Letter.Adopt(on.chat().id(), on.messageId(), press.card(), press.version()));
    }
    try {
      return carryOut(press, query.from(), sequel);
    } catch (Failure refused) {
      return refused.getMessage();
    }
  }

  private String carryOut(Press press, User owner, Sequel sequel) throws InterruptedException {
    return switch (press.choice()) {
      case ONCE -> decide(press, Answer.Choice.APPROVE, Scope.ONCE, null, owner);
      case SESSION -> decide(press, Answer.Choice.APPROVE, Scope.SESSION, null, owner);
      case ALWAYS -> decide(press, Answer.Choice.APPROVE, Scope.ALWAYS, null, owner);
      case DENY -> decide(press, Answer.Choice.DENY, null, null, owner);
      case PICK ->
          decide(
              press,
              Answer.Choice.APPROVE,
              null,
              cards.get(press.card()).choices().get(press.option()),
              owner);
      case SIGN_IN -> {
        // Never to a group, where anyone could follow it and sign in as themselves.
        sequel.say(
            Place.privateChat(owner.id()),
            "This link works once, within 15 minutes:\n"
                + consents.get().link(press.card(), Owners.decider(owner)));
        yield "The link is in your private chat with the bot.";
      }
    };
  }

  /** Returns false unless the message is a reply to a card, or the last address of a sign-in. */
  boolean reply(Message message, Sequel sequel) throws InterruptedException {
    if (message.text() != null && Consents.isCallback(message.text())) {
      String server = consents.get().complete(message.text(), Owners.decider(message.from()));
      sequel.say(Place.of(message), "Signed in to " + server + ".");
      return true;
    }
    Optional<Press> shown =
        Optional.ofNullable(message.replyToMessage())
            .flatMap(card -> cardIn(message.chat().id(), card));
    if (shown.isEmpty()) {
      return false;
    }
    Place place = Place.of(message);
    Approval card = cards.get(shown.get().card());
    if (card.status() != Approval.Status.PENDING) {
      sequel.say(
          place,
          "That card is settled already, so your reply was not used. " + CardView.outcome(card));
    } else if (card.kind() == ApprovalRequest.Kind.OAUTH_CONSENT) {
      sequel.say(
          place,
          "That is not the whole address at which the sign-in ended. Copy it again, or press Deny.");
    } else if (message.text() == null) {
      sequel.say(place, "Only text can answer a card.");
    } else {
      boolean isAnswer = card.kind() == ApprovalRequest.Kind.QUESTION;
      String words =
          decide(
              shown.get(),
              isAnswer ? Answer.Choice.APPROVE : Answer.Choice.DENY,
              null,
              message.text(),
              message.from());
      Approval.Decision decision = cards.get(card.id()).decision();
      if (decision == null || !message.text().equals(decision.reason())) {
        sequel.say(place, "Your reply was not used. " + words);
      }
    }
    return true;
  }

  /** The buttons tell a card whose sending was cut off before its message could be recorded. */
  private Optional<Press> cardIn(long chat, Message message) {
    return copies
        .shownIn(chat, message.messageId())
        .map(copy -> new Press(copy.getApprovalId(), copy.getVersion(), Press.Choice.DENY, 0))
        .or(() ->
            Optional.ofNullable(message.replyMarkup()).stream()
                .flatMap(markup -> Arrays.stream(markup.inlineKeyboard()))
                .flatMap(Arrays::stream)
                .flatMap(button -> Press.parse(button.callbackData()).stream())
                .findFirst());
  }

  private String decide(
      Press press,
      Answer.Choice choice,
      @Nullable Scope scope,
      @Nullable String reason,
      User owner) {
    return CardView.outcome(
        decisions.decide(
            press.card(),
            new Answer(choice, scope, null, reason, press.version(), Owners.decider(owner))));
  }
}
