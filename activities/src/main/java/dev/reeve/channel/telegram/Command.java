package dev.reeve.channel.telegram;

import static java.util.Objects.requireNonNullElse;

import com.pengrad.telegrambot.model.Message;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A message that starts with a slash and a name.
 *
 * @param bot the one that it names, if any
 */
record Command(String name, @Nullable String bot, String argument) {
  private static final Pattern FORM = Pattern.compile("(?s)/(\\w{1,32})(?:@(\\w+))?(?:\\s+(.*))?");

  /** What is forwarded was written by someone else, and commands nothing. */
  static Optional<Command> in(Message message) {
    Matcher parts = FORM.matcher(requireNonNullElse(message.text(), ""));
    return message.forwardOrigin() == null && parts.matches()
        ? Optional.of(
            new Command(
                parts.group(1).toLowerCase(Locale.ROOT),
                parts.group(2),
                requireNonNullElse(parts.group(3), "").strip()))
        : Optional.empty();
  }
}
