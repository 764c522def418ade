package dev.reeve.channel.telegram;

import com.pengrad.telegrambot.request.SendMessage;
import dev.reeve.channel.telegram.markup.Styled;
import dev.reeve.migrations.jooq.tables.records.TelegramChatsRecord;
import dev.reeve.record.session.Session;
import dev.reeve.record.session.SessionId;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Shows each running turn in its owner's chat. None of it is durable, and no failure matters. */
final class Progress {
  /** Enough events to hold the latest steps. */
  private static final int LOOK_BACK = 20;

  private final Telegram.Core core;
  private final BotApi api;
  private final Chats chats;
  private final Owners owners;
  private final Set<String> followed = ConcurrentHashMap.newKeySet();
  private volatile Set<String> running = Set.of();

  Progress(Telegram.Core core, BotApi api, Chats chats, Owners owners) {
    this.owners = owners;
    this.core = core;
    this.api = api;
    this.chats = chats;
  }

  void look(Crew crew) {
    List<TelegramChatsRecord> found = chats.running();
    running = found.stream().map(TelegramChatsRecord::getSessionId).collect(Collectors.toSet());
    for (TelegramChatsRecord chat : found) {
      if (!followed.contains(chat.getSessionId()) && owners.includes(chat.getStartedBy())) {
        followed.add(chat.getSessionId());
        crew.start(() -> follow(chat, crew));
      }
    }
  }

  /** Or a wait of hours for a provider's limit would pass for a hang. */
  private void tellOfRest(Session session, Place place) throws InterruptedException {
    if (session.waitingUntil() != null && session.approvalId() == null) {
      String words = "The turn waits" + Styled.cut(Commands.waitOf(session), 1_000) + ".";
      api.attempt(
          place.address(
              new SendMessage(place.chat(), words).linkPreviewOptions(Speaker.noPreview())));
    }
  }

  private void follow(TelegramChatsRecord chat, Crew crew) throws InterruptedException {
    var id = new SessionId(chat.getSessionId());

    try {
      Session session = core.sessions().get(id);
      if (session.status() == Session.Status.RUNNING) {
        var view =
            new ProgressView(
                api, chats, chat, session.turn(), () -> running.contains(id.value()), crew);
        try {
          core.feed().follow(id.owner(), Math.max(0, session.lastSequence() - LOOK_BACK), view);
        } catch (IOException _) {
          crew.lookAgain();
          view.erase();
          tellOfRest(core.sessions().get(id), Place.of(chat));
        }
      }
    } finally {
      followed.remove(id.value());
    }
    crew.lookAgain();
  }
}
