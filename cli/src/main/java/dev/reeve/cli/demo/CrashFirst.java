package dev.reeve.cli.demo;

import dev.reeve.cli.rest.Client;
import dev.reeve.cli.rest.Decision;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Screen.Style;
import dev.reeve.cli.turn.Approver;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Kills the server when a card is raised, and passes the card on once a new server is up. */
final class CrashFirst implements Approver {
  private final Client client;
  private final Screen screen;
  private final Approver approver;
  private @Nullable Runnable heldQuestion;

  CrashFirst(Client client, Screen screen, Approver approver) {
    this.client = client;
    this.screen = screen;
    this.approver = approver;
  }

  @Override
  public void ask(JsonNode card, Runnable wake) {
    heldQuestion = () -> approver.ask(card, wake);
    screen.line(
        Style.ATTENTION,
        "\nThe turn is parked. Killing Reeve's server, process " + pid() + ", with SIGKILL.");
    client.server().kill();
  }

  @Override
  public Optional<Decision> answer() {
    return heldQuestion == null ? approver.answer() : Optional.empty();
  }

  @Override
  public void connectionChanged(boolean up) {
    Runnable question = heldQuestion;
    if (question == null) {
      approver.connectionChanged(up);
    } else if (up) {
      screen.line(Style.ATTENTION, "Reeve was restarted as process " + pid() + ".\n");
      heldQuestion = null;
      question.run();
    } else {
      client.server().api();
    }
  }

  private long pid() {
    return client.home().runningServer().orElseThrow().pid();
  }
}
