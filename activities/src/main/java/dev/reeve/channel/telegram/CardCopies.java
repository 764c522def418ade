package dev.reeve.channel.telegram;

import static dev.reeve.migrations.jooq.Tables.APPROVALS;
import static dev.reeve.migrations.jooq.Tables.TELEGRAM_CARDS;
import static dev.reeve.migrations.jooq.Tables.WAITERS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.jooq.impl.DSL.concat;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.notExists;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.selectCount;
import static org.jooq.impl.DSL.selectOne;

import dev.reeve.base.db.Database;
import dev.reeve.migrations.jooq.tables.records.TelegramCardsRecord;
import dev.reeve.record.approval.Approval;
import dev.reeve.record.approval.Approvals;
import dev.reeve.record.approval.Cards;
import dev.reeve.record.approval.Waiter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jspecify.annotations.Nullable;

/** Keeps the messages that show cards in step with the ledger, wherever a card is settled. */
final class CardCopies {
  /** Differs whenever the message should. */
  private static final Field<String> STATE =
      concat(
          APPROVALS.STATUS,
          inline(" "),
          APPROVALS.VERSION,
          inline(" "),
          field(selectCount().from(WAITERS).where(WAITERS.APPROVAL_ID.eq(APPROVALS.ID))));

  private static final Condition IS_UNSEEN =
      notExists(
          selectOne()
              .from(TELEGRAM_CARDS)
              .where(
                  TELEGRAM_CARDS.APPROVAL_ID.eq(APPROVALS.ID),
                  TELEGRAM_CARDS.MESSAGE_ID.isNotNull()));

  private static final int BATCH = 100;

  private final Database database;
  private final Cards cards;
  private final Post post;
  private final Speaker speaker;
  private final Addresses addresses;
  private final long bot;

  CardCopies(
      Database database, Cards cards, Post post, Speaker speaker, Addresses addresses, long bot) {
    this.database = database;
    this.cards = cards;
    this.post = post;
    this.speaker = speaker;
    this.addresses = addresses;
    this.bot = bot;
  }

  /** Queues each new card, and each message that is out of date. */
  void look() {
    for (String id :
        database
            .sql()
            .select(APPROVALS.ID)
            .from(APPROVALS)
            .where(Approvals.PENDING)
            .andNotExists(
                selectOne()
                    .from(TELEGRAM_CARDS)
                    .where(TELEGRAM_CARDS.APPROVAL_ID.eq(APPROVALS.ID), TELEGRAM_CARDS.BOT.eq(bot)))
            .orderBy(APPROVALS.POSITION)
            .limit(BATCH)
            .fetch(APPROVALS.ID)) {
      if (!spread(id)) {
        setUndelivered(IS_UNSEEN, "Telegram has no owner yet. Run `reeve telegram pair`.");
        break;
      }
    }
    if (database.sql().fetchExists(TELEGRAM_CARDS.join(APPROVALS).on(isStale()))) {
      for (String id : database.transaction(this::queueStale)) {
        var _ = spread(id);
      }
    }
  }

  /** Everyone in a group can read it, so it gets only the cards that its own sessions wait on. */
  Place placeFor(Approval card, Place asked, long owner) {
    return asked.chat() == owner || addresses.of(card).contains(asked)
        ? asked
        : Place.privateChat(owner);
  }

  /** Marks the cards that wait to be sent to the chat, unless they have reached someone else. */
  void heldUp(long chat, BotFailure failure) {
    setUndelivered(
        APPROVALS
            .ID
            .in(
                select(TELEGRAM_CARDS.APPROVAL_ID)
                    .from(TELEGRAM_CARDS)
                    .where(TELEGRAM_CARDS.BOT.eq(bot), TELEGRAM_CARDS.CHAT_ID.eq(chat))
                    .and(TELEGRAM_CARDS.IS_OPEN))
            .and(IS_UNSEEN),
        failure.getMessage() + ". It will be tried again.");
  }

  /** Takes up a message whose sending was cut off before it could be recorded. */
  void adopt(Letter.Adopt letter, Sequel sequel) {
    if (shownIn(letter.chat(), letter.message()).isPresent()) {
      return;
    }
    sequel.change(transaction ->
        transaction
            .selectFrom(TELEGRAM_CARDS)
            .where(isOf(letter.card()), TELEGRAM_CARDS.CHAT_ID.eq(letter.chat()))
            .limit(1)
            .fetchOptional()
            .ifPresent(twin ->
                transaction
                    .insertInto(TELEGRAM_CARDS)
                    .set(TELEGRAM_CARDS.APPROVAL_ID, letter.card())
                    .set(TELEGRAM_CARDS.BOT, bot)
                    .set(TELEGRAM_CARDS.CHAT_ID, letter.chat())
                    .set(TELEGRAM_CARDS.THREAD_ID, twin.getThreadId())
                    .set(TELEGRAM_CARDS.QUEUED, "")
                    .set(TELEGRAM_CARDS.ATTACHED, twin.getAttached())
                    .set(TELEGRAM_CARDS.MESSAGE_ID, letter.message())
                    .set(TELEGRAM_CARDS.VERSION, letter.version())
                    .execute()));
  }

  /** Shows the card in one more message. */
  void add(DSLContext transaction, String card, Place place) {
    long copy =
        transaction
            .insertInto(TELEGRAM_CARDS)
            .set(TELEGRAM_CARDS.APPROVAL_ID, card)
            .set(TELEGRAM_CARDS.BOT, bot)
            .set(TELEGRAM_CARDS.CHAT_ID, place.chat())
            .set(TELEGRAM_CARDS.THREAD_ID, place.thread())
            .set(
                TELEGRAM_CARDS.QUEUED,
                transaction.select(STATE).from(APPROVALS).where(APPROVALS.ID.eq(card)))
            .returningResult(TELEGRAM_CARDS.ID)
            .fetchSingle()
            .value1();
    post.add(transaction, new Letter.Draw(place.chat(), copy));
  }

  Optional<TelegramCardsRecord> shownIn(long chat, int message) {
    return database
        .sql()
        .fetchOptional(
            TELEGRAM_CARDS,
            TELEGRAM_CARDS.BOT.eq(bot),
            TELEGRAM_CARDS.CHAT_ID.eq(chat),
            TELEGRAM_CARDS.MESSAGE_ID.eq(message));
  }

  void draw(Letter.Draw letter) throws BotFailure, InterruptedException {
    TelegramCardsRecord copy =
        database.sql().fetchOne(TELEGRAM_CARDS, TELEGRAM_CARDS.ID.eq(letter.copy()));
    if (copy == null) {
      return;
    }
    Approval card = cards.get(copy.getApprovalId());
    if (copy.getMessageId() != null) {
      CardView view = view(card, copy);
      speaker.edit(copy.getChatId(), copy.getMessageId(), view.message(), view.buttons());
      set(copy, Map.of(TELEGRAM_CARDS.VERSION, card.version()));
    } else if (card.status() == Approval.Status.PENDING) {
      try {
        send(card, copy);
      } catch (BotFailure failure) {
        if (failure.isFinal()) {
          setUndelivered(APPROVALS.ID.eq(card.id()).and(IS_UNSEEN), failure.getMessage() + ".");
          var _ = spread(card.id(), addresses.insteadOf(Place.of(copy)));
        }
        throw failure;
      }
    }
  }

  /** The whole subject goes first, so that no button comes before what it approves. */
  private void send(Approval card, TelegramCardsRecord copy)
      throws BotFailure, InterruptedException {
    Place place = Place.of(copy);
    if (!CardView.fits(card) && copy.getAttached() == null) {
      try {
        speaker.attach(place, CardView.fileName(card), CardView.whole(card).getBytes(UTF_8));
        copy.setAttached(true);
      } catch (BotFailure failure) {
        if (!failure.isFinal()) {
          throw failure;
        }
        copy.setAttached(false);
      }
      set(copy, Map.of(TELEGRAM_CARDS.ATTACHED, copy.getAttached()));
    }
    CardView view = view(card, copy);
    int message = speaker.say(place, view.message(), view.buttons());
    set(copy, Map.of(TELEGRAM_CARDS.MESSAGE_ID, message, TELEGRAM_CARDS.VERSION, card.version()));
    setUndelivered(
        APPROVALS.ID.eq(card.id()),
        Boolean.FALSE.equals(copy.getAttached())
            ? "Telegram refused the file that holds all of it."
            : null);
  }

  private CardView view(Approval card, TelegramCardsRecord copy) {
    List<String> askers =
        card.waiters().stream()
            .map(Waiter::owner)
            .distinct()
            .limit(CardView.MOST_ASKERS)
            .map(addresses::describe)
            .toList();
    return new CardView(card, askers, Boolean.TRUE.equals(copy.getAttached()));
  }

  /**
   * Sends the card wherever a session waits on it that has not had it. False if there is nowhere.
   */
  private boolean spread(String card) {
    return spread(card, addresses.of(cards.get(card)));
  }

  private boolean spread(String card, List<Place> places) {
    return !places.isEmpty()
        && database.transaction(transaction -> {
          List<Place> served =
              transaction
                  .selectFrom(TELEGRAM_CARDS)
                  .where(isOf(card))
                  .fetch(copy -> Place.of(copy));
          places.stream()
              .filter(place -> !served.contains(place))
              .forEach(place -> add(transaction, card, place));
          return true;
        });
  }

  /** Returns the cards among them that are still pending. */
  private List<String> queueStale(DSLContext transaction) {
    var stale =
        transaction
            .update(TELEGRAM_CARDS)
            .set(TELEGRAM_CARDS.QUEUED, STATE)
            .set(TELEGRAM_CARDS.IS_OPEN, field(Approvals.PENDING))
            .from(APPROVALS)
            .where(isStale())
            .returningResult(
                TELEGRAM_CARDS.CHAT_ID,
                TELEGRAM_CARDS.ID,
                TELEGRAM_CARDS.APPROVAL_ID,
                TELEGRAM_CARDS.IS_OPEN)
            .fetch();
    stale.forEach(copy -> post.add(transaction, new Letter.Draw(copy.value1(), copy.value2())));
    return stale.stream()
        .filter(copy -> copy.value4())
        .map(copy -> copy.value3())
        .distinct()
        .toList();
  }

  private Condition isOf(String card) {
    return TELEGRAM_CARDS.BOT.eq(bot).and(TELEGRAM_CARDS.APPROVAL_ID.eq(card));
  }

  private Condition isStale() {
    return APPROVALS
        .ID
        .eq(TELEGRAM_CARDS.APPROVAL_ID)
        .and(TELEGRAM_CARDS.BOT.eq(bot))
        .and(TELEGRAM_CARDS.IS_OPEN)
        .and(TELEGRAM_CARDS.QUEUED.ne(STATE).or(Approvals.PENDING.not()));
  }

  private void set(TelegramCardsRecord copy, Map<Field<?>, Object> values) {
    database
        .sql()
        .update(TELEGRAM_CARDS)
        .set(values)
        .where(TELEGRAM_CARDS.ID.eq(copy.getId()))
        .execute();
  }

  private void setUndelivered(Condition which, @Nullable String why) {
    database
        .sql()
        .update(APPROVALS)
        .set(APPROVALS.UNDELIVERED, why)
        .where(which, Approvals.PENDING, APPROVALS.UNDELIVERED.isDistinctFrom(why))
        .execute();
  }
}
