package dev.reeve.cli.turn;

import dev.reeve.base.failure.Failure;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Screen.Style;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "chat",
    description = {
      "Converse with an agent in a directory.",
      "Each line is a turn. Ctrl-C stops a turn; Ctrl-D or /exit leaves."
    })
public final class ChatCommand implements Callable<Integer> {
  @Mixin private SessionOptions session;

  @Override
  public Integer call() throws InterruptedException {
    Screen screen = Screen.out();
    Keyboard keyboard = Keyboard.standardInput(screen);
    return converse(
        session.open(screen, keyboard), session.style(false, false, null), screen, keyboard);
  }

  static int converse(
      Conversation conversation, Client.Workstyle style, Screen screen, Keyboard keyboard)
      throws InterruptedException {
    screen.line(Style.FAINT, "Ctrl-C stops a turn. Ctrl-D or /exit leaves.");
    int exitCode = 0;
    for (var text = next(keyboard); text.isPresent(); text = next(keyboard)) {
      try {
        if (!text.get().isBlank()) {
          exitCode = Conversation.exitCode(conversation.takeTurn(text.get(), style));
        }
      } catch (Failure failure) {
        Screen.err().line(Style.BAD, failure.getMessage());
        exitCode = 1;
      }
    }
    screen.line(Style.FAINT, "To go on later: reeve chat --session " + conversation.session());
    return exitCode;
  }

  private static Optional<String> next(Keyboard keyboard) {
    keyboard.ask("\n> ").join();
    return keyboard.takePasted().filter(line -> !line.strip().equals("/exit"));
  }
}
