package dev.reeve.cli.turn;

import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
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

  /** Sends the text, shows its turn, and gives the outcome. */
  public JsonNode takeTurn(String text) throws InterruptedException {
    return takeTurn(text, Client.Workstyle.PLAIN);
  }

  JsonNode takeTurn(String text, Client.Workstyle style) throws InterruptedException {
    long before = client.session(session).map(s -> s.path("lastSequence").asLong(0)).orElse(0L);
    return follow(send(text, style), before);
  }

  /** Gives the acknowledgement, with the session's id. */
  ObjectNode send(String text, Client.Workstyle style) {
    ObjectNode sent = Json.MAPPER.createObjectNode().put("sessionId", session);
    client.send(session, text, role, project, style).forEachEntry(sent::set);
    return sent;
  }

  /** Shows the current or last turn from its start, and gives the outcome. */
  public JsonNode attach() throws InterruptedException {
    JsonNode state = client.api().get(Api.route("/sessions/%s", session));
    long turn = state.path("turn").asLong(0);
    return follow(
        Json.MAPPER.createObjectNode().put("sessionId", session).put("turn", turn),
        client.sequenceBefore(session, turn, state.path("lastSequence").asLong(0)));
  }

  public static int exitCode(JsonNode outcome) {
    return outcome.path("status").asString("").equals("completed") ? 0 : 1;
  }

  /** Ctrl-C stops the turn. A terminal that closes leaves it running. */
  private JsonNode follow(ObjectNode turn, long afterSequence) throws InterruptedException {
    var follower = new TurnFollower(client, session, turn, screen, approver);
    var pressed = new AtomicBoolean();
    Runnable stop =
        () -> {
          if (pressed.getAndSet(true)) {
            leave("The turn may go on. To end it: reeve sessions stop ");
          }
          follower.stop();
        };
    Runnable detach = () -> leave("The turn goes on. To see it: reeve sessions attach ");
    try (var _ = new Signal("INT", stop);
        var _ = new Signal("HUP", detach)) {
      follower
          .follow(afterSequence)
          .ifPresentOrElse(ending -> ending.forEachEntry(turn::set), detach);
      if (turn.path("errorCode").asString("").equals("provider_rejected")) {
        screen.line("Reeve keeps the keys that it started with. After changing one: reeve down");
      }
      return turn;
    }
  }

  private void leave(String advice) {
    screen.endLine();
    Screen.err().line(Style.ATTENTION, advice + session);
    System.exit(1);
  }
}
