package dev.reeve.cli.turn;

import dev.reeve.base.failure.Failure;
import dev.reeve.cli.mcp.SignIn;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.rest.Decision;
import dev.reeve.cli.screen.Card;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Screen.Style;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Takes the cards that a turn waits on to the approver, one at a time, and the answers to the
 * server.
 */
public final class PendingCard {
  private final Client client;
  private final Approver approver;
  private final Screen screen;
  private final Runnable wake;
  private final Set<String> queued = new LinkedHashSet<>();
  private @Nullable JsonNode shown;
  private @Nullable Decision unsent;

  public PendingCard(Client client, Approver approver, Screen screen, Runnable wake) {
    this.client = client;
    this.approver = approver;
    this.screen = screen;
    this.wake = wake;
  }

  /** Asks for this card in its turn, unless it is on the screen already or no longer pending. */
  void offer(String id) {
    if (!isShown(id)) {
      queued.add(id);
    }
    showNext();
  }

  /** For a caller that polls, with the cards that it saw last. */
  public void attend(List<String> ids) {
    deliver();
    dropIfSettled();
    ids.forEach(this::offer);
  }

  void settled(String id) {
    queued.remove(id);
    if (isShown(id)) {
      shown = null;
      showNext();
    }
  }

  /** For a child's card, of whose end the followed session has no event. */
  void dropIfSettled() {
    if (shown != null) {
      String id = shown.path("id").asString("");
      String status = client.api().get(Api.route("/approvals/%s", id)).path("status").asString("");
      if (!status.equals("pending")) {
        screen.line(Style.FAINT, id + " is " + status + ".");
        settled(id);
      }
    }
  }

  private void showNext() {
    while (shown == null && !queued.isEmpty()) {
      String id = queued.iterator().next();
      JsonNode card = client.api().get(Api.route("/approvals/%s", id));
      queued.remove(id);
      if (card.path("status").asString("").equals("pending")) {
        shown = card;
        unsent = null;
        approver.ask(Card.isConsent(card) ? SignIn.withLink(client.api(), card) : card, wake);
      }
    }
  }

  void connectionChanged(boolean up) {
    if (isShown()) {
      approver.connectionChanged(up);
    }
  }

  void withdraw() {
    queued.clear();
    shown = null;
    unsent = null;
  }

  boolean isShown() {
    return shown != null;
  }

  /** Sends the answer, if there is one. While the server is away, it is kept for the next call. */
  void deliver() {
    showNext();
    JsonNode card = shown;
    if (card == null) {
      return;
    }
    unsent = unsent == null ? approver.answer().orElse(null) : unsent;
    if (unsent == null) {
      return;
    }
    String id = card.path("id").asString("");
    try {
      if (Card.isConsent(card) && unsent.approved()) {
        SignIn.complete(client.api(), unsent.reason());
      } else {
        client.decide(id, card.path("version").asLong(0), unsent);
      }
    } catch (Failure failure) {
      if (failure.kind() == Failure.Kind.UNAVAILABLE) {
        throw failure;
      }
      screen.line(Style.ATTENTION, "Your answer was not taken: " + failure.getMessage());
      queued.add(id);
    }
    shown = null;
    showNext();
  }

  private boolean isShown(String id) {
    return shown != null && shown.path("id").asString("").equals(id);
  }
}
