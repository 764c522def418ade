package dev.reeve.channel.telegram;

import com.pengrad.telegrambot.model.Message;
import dev.reeve.base.failure.Failure;
import dev.reeve.migrations.jooq.tables.records.TelegramChatsRecord;
import dev.reeve.record.session.Disposition;
import dev.reeve.record.session.Receipt;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Submission;
import dev.reeve.record.session.Workstyle;
import java.io.File;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What an owner writes to the bot: a command, a reply to a card, or words for the chat's session.
 */
final class OwnerMessages {
  private static final int MOST_DOWNLOAD_ATTEMPTS = 4;

  private final Chats chats;
  private final Commands commands;
  private final CardAnswers answers;
  private final SessionFiles files;
  private final Telegram.Core core;
  private final String role;

  OwnerMessages(
      Chats chats,
      Commands commands,
      CardAnswers answers,
      SessionFiles files,
      Telegram.Core core,
      String role) {
    this.chats = chats;
    this.commands = commands;
    this.answers = answers;
    this.files = files;
    this.core = core;
    this.role = role;
  }

  /** The key is the same each time that this message is tried. */
  void handle(Message message, String key, int attempts, Sequel sequel)
      throws BotFailure, InterruptedException {
    Place place = Place.of(message);
    try {
      TelegramChatsRecord chat = chats.current(place, Chats.OWN, message.from().id(), role);
      Optional<Command> command = Command.in(message);
      // The answer to a card may well be "/tmp".
      if (command.filter(Commands::knows).isEmpty() && answers.reply(message, sequel)) {
        return;
      }
      if (command.isPresent()) {
        commands.run(command.get(), chat, message.from(), sequel);
      } else {
        chats.takeOver(chat, message.from().id());
        submit(message, chat, key, sequel);
      }
    } catch (Failure failure) {
      sequel.say(place, failure.getMessage());
    } catch (BotFailure failure) {
      if (!failure.isFinal() && attempts < MOST_DOWNLOAD_ATTEMPTS) {
        throw failure;
      }
      sequel.say(
          place,
          "The file could not be fetched, so the message was not passed on. A bot may fetch up to 20 MB. "
              + failure.getMessage()
              + ".");
    }
  }

  private void submit(Message message, TelegramChatsRecord chat, String key, Sequel sequel)
      throws BotFailure, InterruptedException {
    Optional<Path> file = files.receive(message, chat.getSessionId());
    String words = Wording.of(message);
    if (words.isBlank() && file.isEmpty()) {
      if (Media.kindOf(message).isPresent()) {
        sequel.say(Place.of(chat), "Only text, files, photos, audio and video reach the agent.");
      }
      return;
    }
    String text =
        (message.forwardOrigin() == null
                ? words
                : "[Reeve] The user forwards someone's message:\n" + Media.quoted(words))
            + file.map(path -> "\n\n[Reeve] The user sent a file, which is at " + path).orElse("");
    var submission =
        new Submission(
            new SessionId(chat.getSessionId()),
            text.strip(),
            chat.getRole(),
            new Workstyle(chat.getProject(), false, false),
            key);
    Receipt receipt;
    try {
      receipt = core.submissions().submit(submission);
    } catch (Failure refused) {
      // Or a later turn could read what admission has refused.
      file.map(Path::toFile).ifPresent(File::delete);
      throw refused;
    }
    if (core.pause().since().isPresent()) {
      sequel.say(Place.of(chat), "Reeve is paused, and takes this up after `reeve resume`.");
    } else if (receipt.disposition() == Disposition.NEXT_TURN_BUFFER) {
      sequel.say(
          Place.of(chat),
          "This comes after the current turn. /status shows what that waits for, and /stop ends it.");
    }
  }
}
