package dev.reeve.cli.turn;

import dev.reeve.cli.rest.Decision;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Whoever answers the cards of a turn that is being followed. */
public interface Approver {
  /** Puts a pending card to them. They run {@code wake}, from any thread, when they have typed. */
  void ask(JsonNode card, Runnable wake);

  /** Their answer to the card last asked, if it is complete. Never blocks. */
  Optional<Decision> answer();

  /** The server went away or came back while their card was open. */
  void connectionChanged(boolean up);
}
