package dev.reeve.cli;

import dev.reeve.cli.demo.Stage;
import dev.reeve.cli.demo.YesApprover;
import dev.reeve.cli.screen.Screen;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * Plays the demo's turn and the common commands once after a build, so that the JVM can record what
 * a client and a server load.
 */
public final class Rehearsal {
  private static final List<String> COMMANDS =
      List.of(
          "--help",
          "--version",
          "run --help",
          "status",
          "status --json",
          "sessions list",
          "sessions show " + Stage.SESSION,
          "sessions events " + Stage.SESSION,
          "sessions show missing",
          "approvals list --status all",
          "projects list",
          "roles list");

  private Rehearsal() {}

  /** Takes a directory to use up, whose {@code home} is REEVE_HOME, then the server's command. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    List<String> upCommand = List.of(arguments).subList(1, arguments.length);
    try (var stage = new Stage(Path.of(arguments[0]), upCommand, Duration.ZERO)) {
      stage.play(Screen.out(), new YesApprover(Screen.out()));
      COMMANDS.forEach(command -> Main.execute(command.split(" ", -1)));
    }
    System.exit(0);
  }
}
