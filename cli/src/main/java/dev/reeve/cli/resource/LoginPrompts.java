package dev.reeve.cli.resource;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import dev.reeve.channel.telegram.mtproto.Login;
import dev.reeve.cli.screen.Screen;
import java.io.BufferedReader;
import java.io.Console;
import java.io.InputStreamReader;
import java.util.Optional;

/** Asks a login's questions at the terminal, or reads their answers from standard input. */
final class LoginPrompts implements Login.Dialog {
  private final Optional<Console> terminal =
      Optional.ofNullable(System.console()).filter(Console::isTerminal);
  private final BufferedReader piped = new BufferedReader(new InputStreamReader(System.in, UTF_8));

  @Override
  public String ask(String question, boolean secret) {
    Optional<String> answer;
    if (terminal.isEmpty()) {
      Screen.err().line(question + ":");
      answer = piped.lines().findFirst();
    } else if (secret) {
      answer = Optional.ofNullable(terminal.get().readPassword("%s: ", question)).map(String::new);
    } else {
      answer = Optional.ofNullable(terminal.get().readLine("%s: ", question));
    }
    return answer.orElseThrow(
        () -> Failure.invalid("login_failed", "The input ended before the login did."));
  }

  @Override
  public void tell(String problem) {
    Screen.err().line(Screen.Style.BAD, problem);
  }
}
