package dev.reeve.cli.turn;

import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Screen.Style;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A session as a terminal takes part in it. A null role or project is the session's own. */
public record Conversation(
    Client client,
    String session,
    @Nullable String role,
    @Nullable String project,
    Screen screen,
    Approver approver) {

  /** Sends the text, shows its turn, and gives the outcome. Ctrl-C stops the turn. */
  public JsonNode takeTurn(String text) throws InterruptedException {
    long before = client.session(session).map(s -> s.path("lastSequence").asLong(0)).orElse(0L);
    JsonNode acknowledgement = client.send(session, text, role, project);
    var follower = new TurnFollower(client, session, acknowledgement, screen, approver);
    var pressed = new AtomicBoolean();
    try (var _ =
        new CtrlC(
            () -> {
              if (pressed.getAndSet(true)) {
                leave();
              }
              follower.stop();
            })) {
      ObjectNode outcome = Json.MAPPER.createObjectNode().put("sessionId", session);
      acknowledgement.forEachEntry(outcome::set);
      follower.follow(before).forEachEntry(outcome::set);
      if (outcome.path("errorCode").asString("").equals("provider_rejected")) {
        screen.line("Reeve keeps the keys that it started with. After changing one: reeve down");
      }
      return outcome;
    }
  }

  public static int exitCode(JsonNode outcome) {
    return outcome.path("status").asString("").equals("completed") ? 0 : 1;
  }

  private void leave() {
    screen.line(Style.ATTENTION, "The turn may go on. To end it: reeve sessions stop " + session);
    System.exit(1);
  }
}
