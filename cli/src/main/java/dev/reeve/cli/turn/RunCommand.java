package dev.reeve.cli.turn;

import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(
    name = "run",
    description = {
      "Have an agent do a task in a directory.",
      "Shows the work, asks for approvals, and ends with the answer, the files changed and the"
          + " cost. Ctrl-C stops the turn. Exits 0 only if the turn completes."
    })
public final class RunCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private SessionOptions session;
  @Mixin private Output output;

  @Parameters(paramLabel = "TASK", description = "What to do, in quotes.")
  private String task;

  @Override
  public Integer call() throws InterruptedException {
    if (task.isBlank()) {
      throw new ParameterException(spec.commandLine(), "The task is empty.");
    }
    Screen screen = output.progress();
    JsonNode outcome = session.open(screen, Keyboard.standardInput(screen)).takeTurn(task);
    output.print(outcome, _ -> {});
    return Conversation.exitCode(outcome);
  }
}
