package dev.reeve.cli.turn;

import dev.reeve.base.failure.Failure;
import dev.reeve.cli.rest.Client.Workstyle;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Screen.Style;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "run",
    description = {
      "Have an agent do a task in a directory.",
      "Shows the work, asks for approvals, and ends with the answer, the files changed and the"
          + " cost. Ctrl-C stops the turn; closing the terminal leaves it running. Exits 0 only if"
          + " the turn completes."
    })
public final class RunCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private SessionOptions session;
  @Mixin private Output output;

  @Option(
      names = "--detach",
      description = "Return at once. In a git repository, a new session gets a worktree.")
  private boolean detach;

  @Option(
      names = "--worktree",
      description = "Work on a checkout and branch of the session's own, from the last commit.")
  private boolean worktree;

  @Option(names = "--pr", description = "Work in a worktree, and end each turn in a pull request.")
  private boolean pullRequest;

  @Parameters(paramLabel = "TASK", description = "What to do, in quotes.")
  private String task;

  @Override
  public Integer call() throws InterruptedException {
    if (task.isBlank()) {
      throw new ParameterException(spec.commandLine(), "The task is empty.");
    }
    worktree |= pullRequest;
    Screen screen = output.progress();
    Conversation conversation = session.open(screen, Keyboard.standardInput(screen));
    if (detach) {
      startDetached(conversation);
      return 0;
    }
    JsonNode outcome = conversation.takeTurn(task, new Workstyle(worktree, pullRequest));
    output.print(outcome, _ -> {});
    return Conversation.exitCode(outcome);
  }

  private void startDetached(Conversation conversation) {
    String id = conversation.session();
    JsonNode existing = conversation.client().session(id).orElse(null);
    boolean apart = worktree || existing == null || existing.path("worktree").asBoolean(false);
    ObjectNode sent;
    try {
      sent = conversation.send(task, new Workstyle(apart, pullRequest));
    } catch (Failure failure) {
      if (worktree || !failure.code().equals("no_repository")) {
        throw failure;
      }
      apart = false;
      sent = conversation.send(task, Workstyle.PLAIN);
      conversation.screen().line(Style.FAINT, failure.getMessage());
    }
    output.say(
        sent.put("worktree", apart),
        """
        The agent works in %s. To follow it and answer its approvals:
          reeve sessions attach %s"""
            .formatted(
                apart ? "a worktree of its own, from your last commit" : "the directory itself",
                id));
  }
}
