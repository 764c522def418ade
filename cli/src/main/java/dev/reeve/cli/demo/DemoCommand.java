package dev.reeve.cli.demo;

import dev.reeve.cli.rest.Background;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Screen.Style;
import dev.reeve.cli.screen.Text;
import dev.reeve.cli.turn.Approver;
import dev.reeve.cli.turn.Conversation;
import dev.reeve.cli.turn.InlineApprover;
import dev.reeve.cli.turn.Keyboard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(
    name = "demo",
    description = {
      "Watch a turn survive a crash. Needs no key.",
      "A scripted model repairs a small project in a throwaway home."
    })
public final class DemoCommand implements Callable<Integer> {
  private static final Duration WORD_PAUSE = Duration.ofMillis(35);

  @Option(
      names = {"-y", "--yes"},
      description = "Approve without asking.")
  private boolean yes;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Screen screen = Screen.out();
    screen.line(
        """
        The model in this demo is scripted: its words are fixed, and no provider is called.
        The servers, the jail, the policy, the approval and the crash are real.
        """);
    Thread main = Thread.currentThread();
    var cleanedUp = new CompletableFuture<Boolean>();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> {
              main.interrupt();
              cleanedUp.join();
            }));
    try {
      return play(screen, Files.createTempDirectory("reeve-demo-"));
    } finally {
      cleanedUp.complete(true);
    }
  }

  private int play(Screen screen, Path directory) throws IOException, InterruptedException {
    try (var stage = new Stage(directory, Background.upCommand(System.getenv()), WORD_PAUSE)) {
      screen.line(Style.FAINT, "REEVE_HOME=" + stage.client().home().root() + " (throwaway)");
      Approver approver =
          yes
              ? new YesApprover(screen)
              : new InlineApprover(screen, Keyboard.standardInput(screen));
      JsonNode outcome = stage.play(screen, new CrashFirst(stage.client(), screen, approver));
      screen.line("\nThe release script ran " + Text.count(stage.releases(), "time") + ".");
      screen.line("Next, with a real model: reeve run --dir PATH \"your task\"");
      return Conversation.exitCode(outcome);
    }
  }
}
