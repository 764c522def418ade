package dev.reeve.channel.telegram;

import com.pengrad.telegrambot.model.LinkPreviewOptions;
import com.pengrad.telegrambot.model.request.InlineKeyboardMarkup;
import com.pengrad.telegrambot.model.request.ParseMode;
import com.pengrad.telegrambot.request.EditMessageText;
import com.pengrad.telegrambot.request.SendDocument;
import com.pengrad.telegrambot.request.SendMessage;
import dev.reeve.channel.telegram.markup.Styled;
import org.jspecify.annotations.Nullable;

/** Sends and edits the bot's own messages. */
final class Speaker {
  private final BotApi api;

  Speaker(BotApi api) {
    this.api = api;
  }

  /** Telegram would fetch any address in a model's words, and with it whatever they put in it. */
  static LinkPreviewOptions noPreview() {
    return new LinkPreviewOptions().isDisabled(true);
  }

  /** Returns the message's id. */
  int say(Place place, Styled.Part part, @Nullable InlineKeyboardMarkup buttons)
      throws BotFailure, InterruptedException {
    try {
      return send(
          place, new SendMessage(place.chat(), part.html()).parseMode(ParseMode.HTML), buttons);
    } catch (BotFailure failure) {
      if (!failure.isFinal() || !failure.mentions("entit")) {
        throw failure;
      }
      return send(place, new SendMessage(place.chat(), part.plain()), buttons);
    }
  }

  /** Without buttons, the message loses those that it had. */
  void edit(long chat, int message, Styled.Part part, @Nullable InlineKeyboardMarkup buttons)
      throws BotFailure, InterruptedException {
    var request =
        new EditMessageText(chat, message, part.html())
            .parseMode(ParseMode.HTML)
            .linkPreviewOptions(noPreview());
    try {
      var _ = api.reply(buttons == null ? request : request.replyMarkup(buttons));
    } catch (BotFailure failure) {
      if (!failure.mentions("not modified")) {
        throw failure;
      }
    }
  }

  void attach(Place place, String name, byte[] content) throws BotFailure, InterruptedException {
    var _ = api.reply(place.address(new SendDocument(place.chat(), content).fileName(name)));
  }

  private int send(Place place, SendMessage request, @Nullable InlineKeyboardMarkup buttons)
      throws BotFailure, InterruptedException {
    place.address(request).linkPreviewOptions(noPreview());
    return api.reply(buttons == null ? request : request.replyMarkup(buttons))
        .at("/result/message_id")
        .asInt();
  }
}
