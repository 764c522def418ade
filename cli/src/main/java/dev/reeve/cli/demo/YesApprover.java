package dev.reeve.cli.demo;

import dev.reeve.cli.rest.Decision;
import dev.reeve.cli.screen.Card;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.turn.Approver;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Approves whatever the script asks for. */
public record YesApprover(Screen screen) implements Approver {
  @Override
  public void ask(JsonNode card, Runnable wake) {
    Card.print(screen, card);
    screen.line("Approving once (--yes).");
  }

  @Override
  public Optional<Decision> answer() {
    return Optional.of(Decision.approve(Decision.Scope.ONCE));
  }

  @Override
  public void connectionChanged(boolean up) {}
}
