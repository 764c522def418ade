package dev.reeve.channel.telegram;

import static java.util.Objects.requireNonNullElse;

import com.pengrad.telegrambot.model.request.InlineKeyboardButton;
import dev.reeve.base.db.Words;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a card's button stands for. It holds all that a decision needs, so it works after a restart.
 *
 * @param version of the card, as the message showed it
 * @param option which of a question's choices is picked
 */
record Press(String card, int version, Choice choice, int option) {
  /** The names are stored in messages. */
  enum Choice {
    ONCE,
    SESSION,
    ALWAYS,
    DENY,
    PICK,
    SIGN_IN
  }

  private static final Pattern FORM =
      Pattern.compile(
          "(ap_\\w{1,32}) (\\d{1,9}) (once|session|always|deny|pick|sign_in) (\\d{1,2})");

  static Optional<Press> parse(@Nullable String data) {
    Matcher parts = FORM.matcher(requireNonNullElse(data, ""));
    return parts.matches()
        ? Optional.of(
            new Press(
                parts.group(1),
                Integer.parseInt(parts.group(2)),
                Words.to(Choice.class, parts.group(3)),
                Integer.parseInt(parts.group(4))))
        : Optional.empty();
  }

  InlineKeyboardButton button(String label) {
    return new InlineKeyboardButton(label)
        .callbackData(card + " " + version + " " + Words.of(choice) + " " + option);
  }
}
