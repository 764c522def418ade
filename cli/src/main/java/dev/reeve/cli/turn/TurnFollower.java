package dev.reeve.cli.turn;

import dev.reeve.base.failure.Failure;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.rest.EventStream;
import dev.reeve.cli.screen.EventView;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Screen.Style;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Shows one turn until it ends. Events, typing and Ctrl-C arrive on threads of their own, and are
 * handled in order on the caller's.
 */
final class TurnFollower {
  private static final Duration TICK = Duration.ofSeconds(2);

  private final BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();
  private final Client client;
  private final String session;
  private final long turn;
  private final Screen screen;
  private final EventView view;
  private final PendingCard card;
  private @Nullable JsonNode outcome;
  private boolean mayBeParked;
  private boolean hasChildren;
  private boolean stopping;

  TurnFollower(
      Client client, String session, JsonNode acknowledgement, Screen screen, Approver approver) {
    this.client = client;
    this.session = session;
    this.turn = acknowledgement.path("turn").asLong(0);
    this.screen = screen;
    this.view = new EventView(screen);
    this.card = new PendingCard(client, approver, screen, () -> inbox.add(() -> {}));
    view.omitMessage(acknowledgement.path("messageId").asString(""));
    if (acknowledgement.path("disposition").asString("").equals("next_turn_buffer")) {
      screen.line(Style.FAINT, "The message waits for the session's current turn to end.");
      mayBeParked = true;
      inbox.add(this::lookForCard);
    }
  }

  /**
   * Gives the data of the turn's {@code turn.ended} event, unless nobody reads the screen any more.
   */
  Optional<JsonNode> follow(long afterSequence) throws InterruptedException {
    var events = new EventStream(client.api(), session, afterSequence);
    // Unlike a platform thread, a virtual one can be interrupted out of a socket read.
    Thread reader =
        Thread.ofVirtual()
            .uncaughtExceptionHandler((_, cause) -> inbox.add(() -> giveUp(cause)))
            .start(() -> events.read(item -> inbox.add(() -> handle(item))));
    try {
      while (outcome == null && (stopping || !screen.isClosed())) {
        Runnable next = inbox.poll(TICK.toMillis(), TimeUnit.MILLISECONDS);
        unlessServerIsAway(next == null ? this::lookForCard : next);
        unlessServerIsAway(card::deliver);
      }
      return Optional.ofNullable(outcome);
    } finally {
      reader.interrupt();
    }
  }

  /** Stops the turn. May be called from any thread. */
  void stop() {
    inbox.add(() -> {
      screen.line(Style.ATTENTION, "Stopping the turn. Ctrl-C again leaves without waiting.");
      stopping = true;
      client.stopTurn(session);
    });
  }

  private void handle(EventStream.Item item) {
    switch (item) {
      case EventStream.Event(JsonNode event) -> handle(event);
      case EventStream.Connection(boolean up) -> {
        view.showConnection(up);
        card.connectionChanged(up);
        if (up && stopping) {
          client.stopTurn(session, turn);
        }
      }
    }
  }

  private void handle(JsonNode event) {
    view.show(event);
    String approvalId = event.at("/data/approvalId").asString("");
    switch (event.path("type").asString("")) {
      case "approval.requested" -> {
        mayBeParked = true;
        card.offer(approvalId);
      }
      case "action.started" ->
          hasChildren |= event.at("/data/tool").asString("").equals("spawn_child");
      case "approval.settled" -> card.settled(approvalId);
      case "turn.started" -> {
        // The stop met the turn that this one was queued behind.
        if (stopping && event.path("turn").asLong(0) == turn) {
          client.stopTurn(session, turn);
        }
      }
      case "turn.ended" -> {
        card.withdraw();
        if (hasChildren) {
          screen.line(
              Style.FAINT, "Its children's cost is apart: reeve sessions children " + session);
        }
        if (event.path("turn").asLong(0) >= turn) {
          outcome = event.path("data");
        }
      }
      default -> {}
    }
  }

  /** Finds a card whose event came before this command, or that could not be fetched then. */
  private void lookForCard() {
    if (hasChildren) {
      card.dropIfSettled();
    }
    if ((mayBeParked || hasChildren) && !card.isShown()) {
      client
          .session(session)
          .filter(state -> state.has("approvalId"))
          .ifPresent(state -> card.offer(state.path("approvalId").asString("")));
    }
  }

  /** Whatever is skipped here is tried again on a later tick, or on reconnecting. */
  private static void unlessServerIsAway(Runnable step) {
    try {
      step.run();
    } catch (Failure failure) {
      if (failure.kind() != Failure.Kind.UNAVAILABLE) {
        throw failure;
      }
    }
  }

  private static void giveUp(Throwable cause) {
    throw cause instanceof RuntimeException known ? known : new IllegalStateException(cause);
  }
}
