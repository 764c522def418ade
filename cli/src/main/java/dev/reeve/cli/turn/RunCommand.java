package dev.reeve.cli.turn;

import dev.reeve.base.failure.Failure;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Screen.Style;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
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

  @Option(
      names = "--schema",
      paramLabel = "FILE",
      description = "A JSON Schema for the answer, which alone goes to standard output.")
  private @Nullable Path schemaFile;

  @Parameters(paramLabel = "TASK", description = "What to do, in quotes.")
  private String task;

  @Override
  public Integer call() throws InterruptedException {
    if (task.isBlank()) {
      throw new ParameterException(spec.commandLine(), "The task is empty.");
    }
    worktree |= pullRequest;
    JsonNode schema = schemaFile == null ? null : SchemaFile.read(schemaFile);
    Screen screen = schema == null ? output.progress() : Screen.err();
    Conversation conversation = session.open(screen, Keyboard.standardInput(screen));
    if (detach) {
      startDetached(conversation, schema);
      return 0;
    }
    JsonNode outcome = conversation.takeTurn(task, session.style(worktree, pullRequest, schema));
    output.print(outcome, out -> outcome.optional("output").ifPresent(out::json));
    return Conversation.exitCode(outcome);
  }

  private void startDetached(Conversation conversation, @Nullable JsonNode schema) {
    String id = conversation.session();
    JsonNode existing = conversation.client().session(id).orElse(null);
    boolean apart = worktree || existing == null || existing.path("worktree").asBoolean(false);
    ObjectNode sent;
    try {
      sent = conversation.send(task, session.style(apart, pullRequest, schema));
    } catch (Failure failure) {
      if (worktree || !failure.code().equals("no_repository")) {
        throw failure;
      }
      apart = false;
      sent = conversation.send(task, session.style(false, false, schema));
      conversation.screen().line(Style.FAINT, failure.getMessage());
    }
    output.say(
        sent.put("worktree", apart),
        """
        The agent works in %s. To follow it and answer its approvals:
          reeve sessions attach %s\
        """
            .formatted(
                apart ? "a worktree of its own, from your last commit" : "the directory itself",
                id));
  }
}
