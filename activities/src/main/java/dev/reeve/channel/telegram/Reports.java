package dev.reeve.channel.telegram;

import static java.util.Objects.requireNonNullElse;

import dev.reeve.base.db.Words;
import dev.reeve.base.text.Dollars;
import dev.reeve.channel.telegram.markup.Markdown;
import dev.reeve.channel.telegram.markup.Styled;
import dev.reeve.migrations.jooq.tables.records.TelegramChatsRecord;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.StoredEvent;
import dev.reeve.record.journal.Usage;
import dev.reeve.record.session.SessionId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/** Tells of a turn's end: in its chat, to the other side of a business chat, or to the owners. */
final class Reports {
  /** For whoever follows an unattended turn to say that they have seen its end. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private static final int MOST_PARTS = 20;
  private static final int LONGEST_SUMMARY = 3_000;
  private static final int BATCH = 500;

  /**
   * How a turn ended, and what else of it is worth telling.
   *
   * @param isOtherPersons whether all of its messages came from the other side of a business chat
   */
  private record Ending(
      Event.TurnEnded event,
      boolean isOtherPersons,
      boolean truncated,
      @Nullable String pullRequest) {}

  private final Post post;
  private final Journal journal;
  private final Chats chats;
  private final Owners owners;
  private final Addresses addresses;
  private final SessionFiles files;
  private final BusinessDesk business;

  Reports(
      Post post,
      Journal journal,
      Chats chats,
      Owners owners,
      Addresses addresses,
      SessionFiles files,
      BusinessDesk business) {
    this.post = post;
    this.journal = journal;
    this.chats = chats;
    this.owners = owners;
    this.addresses = addresses;
    this.files = files;
    this.business = business;
  }

  /** Within the transaction that ends the turn. */
  void expect(DSLContext transaction, SessionId session, int turn, long from) {
    String id = session.value();
    if (chats.of(transaction, id).isPresent()) {
      post.add(transaction, new Letter.Ended("ends of " + id, id, turn, from));
      post.announceOnRelease(session.owner());
    } else {
      post.add(transaction, new Letter.Ended(unattendedLane(id, turn), id, turn, from), GRACE);
    }
  }

  void witnessed(SessionId session, int turn) {
    post.lanes().discard(unattendedLane(session.value(), turn));
  }

  void report(Letter.Ended letter, Sequel sequel) throws InterruptedException {
    Optional<Ending> ending = read(letter);
    if (ending.isEmpty()) {
      return;
    }
    Optional<TelegramChatsRecord> chat =
        chats.of(letter.session()).filter(found -> owners.includes(found.getStartedBy()));
    if (chat.isEmpty()) {
      Styled summary = summary(letter, ending.get());
      owners.privateChats().forEach(place -> sequel.say(place, summary, letter.session()));
    } else if (chat.get().getBusinessOwner() == Chats.OWN) {
      answer(chat.get(), ending.get().event(), sequel);
    } else if (ending.get().isOtherPersons()) {
      business.conclude(chat.get(), ending.get().event(), ending.get().truncated(), sequel);
    } else {
      // What an operator asks a business session, even in mid-turn, is not for the other person.
      sequel.say(
          Place.privateChat(chat.get().getBusinessOwner()),
          summary(letter, ending.get()),
          letter.session());
    }
  }

  static String cost(Usage usage) {
    return cost(usage.microUsd(), usage.unpricedCalls(), usage.calls(), usage.tokens());
  }

  static String cost(long microUsd, long unpricedCalls, long calls, long tokens) {
    return "%s (model calls: %,d; tokens: %,d)"
        .formatted(Dollars.of(microUsd, unpricedCalls), calls, tokens);
  }

  private void answer(TelegramChatsRecord chat, Event.TurnEnded ending, Sequel sequel)
      throws InterruptedException {
    Place place = Place.of(chat);
    Styled result = result(ending);
    if (isTooLong(ending) || result.parts().size() > MOST_PARTS) {
      sequel.say(
          place,
          result.start(LONGEST_SUMMARY).bold("\n\nThe whole answer is in the file."),
          chat.getSessionId());
      sequel.send(
          new Letter.Attach(
              place,
              chat.getSessionId(),
              "answer.md",
              requireNonNullElse(ending.text(), result.plainText())));
    } else {
      sequel.say(place, result, chat.getSessionId());
    }
    files.queueNew(chat, sequel);
  }

  private Styled summary(Letter.Ended letter, Ending ending) {
    Styled result = result(ending.event());
    Styled start = result.start(LONGEST_SUMMARY);
    var text =
        new Styled()
            .bold("Turn %d %s".formatted(letter.turn(), Words.of(ending.event().status())))
            .text(
                ": "
                    + Styled.cut(addresses.describe(new SessionId(letter.session()).owner()), 250)
                    + "\n\n")
            .append(start)
            .text("\n");
    if (isTooLong(ending.event()) || start.plainText().length() < result.plainText().length()) {
      text.text("… The rest: reeve sessions show " + letter.session() + "\n");
    }
    if (ending.pullRequest() != null) {
      text.text("\n" + Styled.cut(ending.pullRequest(), 400));
    }
    return text.text("\nCost: " + cost(ending.event().usage()));
  }

  private static boolean isTooLong(Event.TurnEnded ending) {
    return ending.text() != null && ending.text().length() > MOST_PARTS * Styled.LONGEST;
  }

  /** Of an answer that is too long for messages, only the start. */
  private static Styled result(Event.TurnEnded ending) {
    return switch (ending.status()) {
      case COMPLETED ->
          ending.text() == null || ending.text().isBlank()
              ? Styled.plain("Done.")
              : Markdown.render(
                  isTooLong(ending)
                      ? Styled.cut(ending.text(), 2 * LONGEST_SUMMARY)
                      : ending.text());
      case FAILED -> Styled.plain("The turn failed. " + ending.error());
      case STOPPED -> Styled.plain("Stopped.");
    };
  }

  /** Empty if the session has been deleted since. */
  private Optional<Ending> read(Letter.Ended letter) {
    String owner = new SessionId(letter.session()).owner();
    Set<String> pullRequestCalls = new HashSet<>();
    String pullRequest = null;
    List<String> messages = new ArrayList<>();
    boolean truncated = false;
    for (List<StoredEvent> batch = journal.read(owner, letter.from() - 1, BATCH);
        !batch.isEmpty();
        batch = journal.read(owner, batch.getLast().sequence(), BATCH)) {
      for (StoredEvent stored : batch) {
        switch (stored.event()) {
          case Event.MessageReceived message when stored.turn() == letter.turn() ->
              messages.add(message.text());
          case Event.ActionStarted started when started.tool().equals("open_pull_request") ->
              pullRequestCalls.add(started.call());
          case Event.ActionFinished finished when pullRequestCalls.contains(finished.call()) ->
              pullRequest = finished.output().lines().findFirst().orElse(null);
          case Event.ModelAnswered answer
              when answer.purpose() == Event.ModelAnswered.Purpose.AGENT ->
              truncated = answer.truncated();
          case Event.TurnEnded ended when stored.turn() == letter.turn() -> {
            boolean isOtherPersons =
                !messages.isEmpty()
                    && messages.stream().allMatch(text -> text.startsWith(BusinessDesk.PREFACE));
            return Optional.of(new Ending(ended, isOtherPersons, truncated, pullRequest));
          }
          default -> {}
        }
      }
    }
    return Optional.empty();
  }

  private static String unattendedLane(String session, int turn) {
    return "end of " + session + " " + turn;
  }
}
