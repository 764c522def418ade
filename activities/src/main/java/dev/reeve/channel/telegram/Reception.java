package dev.reeve.channel.telegram;

import static java.util.Objects.requireNonNullElse;

import com.pengrad.telegrambot.model.CallbackQuery;
import com.pengrad.telegrambot.model.Message;
import com.pengrad.telegrambot.model.Update;
import com.pengrad.telegrambot.model.User;
import com.pengrad.telegrambot.request.AnswerCallbackQuery;
import dev.reeve.channel.telegram.markup.Styled;
import dev.reeve.record.outbox.Lanes;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Passes each update to whoever may act on it. Only an owner is obeyed. */
final class Reception {
  /** The longest that Telegram shows in answer to a press. */
  private static final int LONGEST_TOAST = 200;

  /** After a command, a mistyped code gets an answer too. */
  private static final Pattern PAIRING =
      Pattern.compile("(?i)/(?:start|pair)(?:@\\w+)?\\s+(pair\\S*)|(pair_[0-9a-z]{12})");

  private final BotApi api;
  private final Owners owners;
  private final OwnerMessages messages;
  private final CardAnswers answers;
  private final BusinessDesk business;

  Reception(
      BotApi api,
      Owners owners,
      OwnerMessages messages,
      CardAnswers answers,
      BusinessDesk business) {
    this.api = api;
    this.owners = owners;
    this.messages = messages;
    this.answers = answers;
    this.business = business;
  }

  void handle(Letter.Incoming letter, Lanes.Head stored, Sequel sequel)
      throws BotFailure, InterruptedException {
    Update update = Wording.parse(letter.update());
    String key = "telegram-" + stored.id();
    if (update.message() != null) {
      message(update.message(), key, stored.attempts(), sequel);
    } else if (update.callbackQuery() != null) {
      press(update.callbackQuery(), sequel);
    } else if (update.businessConnection() != null) {
      business.connectionChanged(update.businessConnection(), sequel);
    } else if (update.businessMessage() != null) {
      business.receive(update.businessMessage(), key, sequel);
    }
  }

  private void message(Message message, String key, int attempts, Sequel sequel)
      throws BotFailure, InterruptedException {
    User from = message.from();
    if (from == null) {
      return;
    }
    Optional<String> code =
        Optional.ofNullable(message.text())
            .filter(_ -> from.id().equals(message.chat().id()) && message.forwardOrigin() == null)
            .map(PAIRING::matcher)
            .filter(Matcher::matches)
            .map(found -> requireNonNullElse(found.group(1), found.group(2)));
    if (code.isPresent()) {
      sequel.say(
          Place.of(message),
          owners.redeem(code.get(), from) || owners.includes(from.id())
              ? "Paired. " + Commands.help()
              : "That code is wrong, used or too old.");
    } else if (owners.includes(from.id())) {
      messages.handle(message, key, attempts, sequel);
    }
  }

  /** Telegram refuses the answer to a press that has waited, and the decision stands regardless. */
  private void press(CallbackQuery query, Sequel sequel) throws InterruptedException {
    String words;
    if (owners.includes(query.from().id())) {
      Optional<Press> press = Press.parse(query.data());
      words =
          press.isPresent()
              ? answers.press(press.get(), query, sequel)
              : business.press(query).orElse("That button is not in use.");
    } else {
      words = "Only an owner can answer this.";
    }
    api.attemptAside(new AnswerCallbackQuery(query.id()).text(Styled.cut(words, LONGEST_TOAST)));
  }
}
