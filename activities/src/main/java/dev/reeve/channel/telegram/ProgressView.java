package dev.reeve.channel.telegram;

import com.pengrad.telegrambot.model.request.ChatAction;
import com.pengrad.telegrambot.request.DeleteMessage;
import com.pengrad.telegrambot.request.EditMessageText;
import com.pengrad.telegrambot.request.SendChatAction;
import com.pengrad.telegrambot.request.SendMessage;
import com.pengrad.telegrambot.request.SendMessageDraft;
import dev.reeve.base.text.Hidden;
import dev.reeve.channel.telegram.markup.Styled;
import dev.reeve.control.conversation.EventFeed;
import dev.reeve.migrations.jooq.tables.records.TelegramChatsRecord;
import dev.reeve.record.journal.Delta;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.StoredEvent;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One turn's progress: a draft that fills as the model writes or, where Telegram has no drafts, a
 * silent message that lists the steps and is deleted afterwards.
 */
final class ProgressView implements EventFeed.Reader {
  private static final Duration FIRST_AFTER = Duration.ofMillis(400);
  private static final Duration DRAFT_EVERY = Duration.ofSeconds(1);

  /** A group takes twenty messages a minute, edits included. */
  private static final Duration EDIT_EVERY = Duration.ofSeconds(5);

  /** "Typing" lasts five seconds, and a draft thirty. */
  private static final Duration REPEAT_EVERY = Duration.ofSeconds(5);

  private static final int SHOWN_STEPS = 5;
  private static final int SHOWN_TEXT = 3_000;

  private final BotApi api;
  private final Chats chats;
  private final String session;
  private final int turn;
  private final Place place;
  private final BooleanSupplier isRunning;
  private final Crew crew;
  private final Deque<String> steps = new ArrayDeque<>();
  private final StringBuilder text = new StringBuilder();
  private boolean hasDrafts;
  private @Nullable Integer message;
  private String shown = "";
  private Instant next = Instant.now().plus(FIRST_AFTER);
  private Instant repeatAt = Instant.MIN;

  ProgressView(
      BotApi api,
      Chats chats,
      TelegramChatsRecord chat,
      int turn,
      BooleanSupplier isRunning,
      Crew crew) {
    this.api = api;
    this.chats = chats;
    this.isRunning = isRunning;
    this.crew = crew;
    this.turn = turn;
    session = chat.getSessionId();
    place = Place.of(chat);
    message = chat.getProgressMessage();
    hasDrafts = place.chat() > 0;
  }

  @Override
  public void stored(StoredEvent stored) throws IOException {
    if (stored.turn() < turn) {
      return;
    }
    switch (stored.event()) {
      case Event.ActionStarted started -> step(started.summary());
      case Event.ActionDenied denied -> step("denied: " + denied.summary());
      case Event.Notice notice -> step(notice.text());
      case Event.ModelAnswered _ -> text.setLength(0);
      case Event.ApprovalRequested _ -> crew.lookAgain();
      case Event.TurnEnded _ -> throw new IOException("The turn has ended");
      default -> {}
    }
  }

  @Override
  public void live(Delta delta) {
    text.append(delta.text());
    if (text.length() > SHOWN_TEXT) {
      text.delete(0, text.offsetByCodePoints(text.length() - SHOWN_TEXT, 1));
    }
  }

  @Override
  public Duration caughtUp() throws IOException {
    if (!isRunning.getAsBoolean()) {
      throw new IOException("The turn is no longer at work");
    }
    if (Instant.now().isAfter(next)) {
      try {
        show();
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
      next = Instant.now().plus(hasDrafts || message == null ? DRAFT_EVERY : EDIT_EVERY);
    }
    return FIRST_AFTER;
  }

  void erase() throws InterruptedException {
    if (message != null) {
      api.attempt(new DeleteMessage(place.chat(), message));
      chats.setProgressMessage(session, null);
    }
  }

  private void step(String summary) {
    steps.add("▸ " + Styled.cut(Hidden.spelledOut(summary), 150));
    if (steps.size() > SHOWN_STEPS) {
      steps.remove();
    }
  }

  private void show() throws InterruptedException {
    String now = (String.join("\n", steps) + (hasDrafts ? "\n\n" + text : "")).strip();
    boolean repeat = Instant.now().isAfter(repeatAt);
    if (repeat) {
      repeatAt = Instant.now().plus(REPEAT_EVERY);
    }
    if (repeat && (now.isEmpty() || !hasDrafts)) {
      var typing = new SendChatAction(place.chat(), ChatAction.typing);
      api.attempt(place.thread() == 0 ? typing : typing.messageThreadId(place.thread()));
    }
    if (!now.isEmpty() && (!now.equals(shown) || (repeat && hasDrafts))) {
      try {
        draw(now);
        shown = now;
      } catch (BotFailure failure) {
        hasDrafts &= failure.asksForPause();
      }
    }
  }

  private void draw(String now) throws BotFailure, InterruptedException {
    if (hasDrafts) {
      var draft = new SendMessageDraft(place.chat(), 1, now);
      var _ = api.reply(place.thread() == 0 ? draft : draft.messageThreadId(place.thread()));
    } else if (message == null) {
      var silent =
          new SendMessage(place.chat(), now)
              .linkPreviewOptions(Speaker.noPreview())
              .disableNotification(true);
      message = api.reply(place.address(silent)).at("/result/message_id").asInt();
      chats.setProgressMessage(session, message);
    } else {
      var _ =
          api.reply(
              new EditMessageText(place.chat(), message, now)
                  .linkPreviewOptions(Speaker.noPreview()));
    }
  }
}
