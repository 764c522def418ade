package dev.reeve.cli.turn;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Screen.Style;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Lines of standard input, read only when asked for, and without blocking the asker. */
public final class Keyboard {
  private final BufferedReader input;
  private final boolean terminal;
  private final Screen screen;
  private @Nullable CompletableFuture<Optional<String>> reading;

  Keyboard(InputStream input, boolean terminal, Screen screen) {
    this.input = new BufferedReader(new InputStreamReader(input, UTF_8));
    this.terminal = terminal;
    this.screen = screen;
  }

  public static Keyboard standardInput(Screen screen) {
    return new Keyboard(System.in, Screen.isTerminal(0), screen);
  }

  /** Asks a person at a terminal. A script is taken at its word. */
  public boolean confirms(String question) {
    if (!terminal) {
      return true;
    }
    var _ = ask(question + " [y/N] ");
    return take().orElse("").strip().matches("(?i)y|yes");
  }

  /** Shows the prompt. The result completes when {@link #take} has its answer. */
  CompletableFuture<?> ask(String prompt) {
    screen.endLine();
    screen.write(Style.STRONG, prompt);
    return line();
  }

  /** Waits for the next line, which is empty at the end of the input. */
  Optional<String> take() {
    Optional<String> line = line().join();
    reading = null;
    if (terminal && line.isPresent()) {
      screen.lineEntered();
    } else {
      screen.write(Style.NORMAL, line.orElse("") + "\n");
    }
    return line;
  }

  /** Like {@link #take}, with the further lines of a paste. A pipe's lines stay apart. */
  Optional<String> takePasted() {
    Optional<String> text = take();
    try {
      while (terminal && text.isPresent() && input.ready()) {
        text = Optional.of(text.get() + "\n" + readLine().orElse(""));
      }
    } catch (IOException _) {
      // The next read reports the end of the input.
    }
    return text;
  }

  /** What a person typed before a question appeared is no answer to it. A pipe's lines are. */
  void discardTypedAhead() {
    if (!terminal || (reading != null && !reading.isDone())) {
      return;
    }
    reading = null;
    try {
      while (input.ready()) {
        input.read();
      }
    } catch (IOException _) {
      // The next read reports the end of the input.
    }
  }

  private CompletableFuture<Optional<String>> line() {
    if (reading == null) {
      reading =
          CompletableFuture.supplyAsync(
              this::readLine, task -> Thread.ofPlatform().daemon().start(task));
    }
    return reading;
  }

  private Optional<String> readLine() {
    try {
      return Optional.ofNullable(input.readLine());
    } catch (IOException _) {
      return Optional.empty();
    }
  }
}
