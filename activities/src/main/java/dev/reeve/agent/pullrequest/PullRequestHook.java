package dev.reeve.agent.pullrequest;

import dev.reeve.agent.harness.Harness.Outcome;
import dev.reeve.agent.harness.Turn;
import dev.reeve.agent.tool.Tool;
import dev.reeve.agent.tool.ToolCalls;
import dev.reeve.agent.tool.Toolbox;
import dev.reeve.agent.turn.TurnHook;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.base.text.ShellWords;
import dev.reeve.govern.gate.Ruling;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.History;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.ToolCall;
import dev.reeve.record.journal.Transcript;
import dev.reeve.resource.project.Project;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Ends each turn of a pull-request session in one, even if the agent forgets to open it. */
public final class PullRequestHook implements TurnHook {
  private static final String REMINDER =
      "[Reeve] An aside, which needs no reply: the user wants this work as a pull request. If you"
          + " change anything, check it, commit your own changes with git, and call "
          + OpenPullRequestTool.NAME
          + " once, before your final answer.";
  private static final String NONE = "No pull request was opened. ";
  private static final int TITLE_LENGTH = 72;
  private static final int MOST_FILES = 1000;

  private final Tool opener;
  private final Tool shell;
  private final ToolCalls toolCalls;
  private final ProjectRemotes remotes;
  private final TurnWork work;

  public PullRequestHook(
      Tool opener, Tool shell, ToolCalls toolCalls, ProjectRemotes remotes, TurnWork work) {
    this.opener = opener;
    this.shell = shell;
    this.toolCalls = toolCalls;
    this.remotes = remotes;
    this.work = work;
  }

  @Override
  public void opening(Turn turn) {
    Project project = turn.workplace().project();
    if (project == null) {
      return;
    }
    remotes.noteIfUnversioned(project);
    if (turn.style().pullRequest()
        && turn.role().hasTool(OpenPullRequestTool.NAME)
        && opener.isOffered(turn.tools())
        && needsReminder(turn.journal().history())) {
      turn.journal().append(new Event.AgentTold(REMINDER));
    }
  }

  @Override
  public Outcome completing(Turn turn, Outcome.Completed answer) throws InterruptedException {
    if (!turn.style().pullRequest()) {
      return answer;
    }
    String own = callId(turn, "pull request");
    String call = isNew(turn, own) ? work.lastAttempt(turn).orElse(own) : own;
    try {
      Optional<Outcome> early = isNew(turn, call) ? commit(turn, answer) : Optional.empty();
      if (early.isPresent()) {
        return early.get();
      }
    } catch (Failure failure) {
      return adding(answer, NONE + "The cause: " + failure.getMessage());
    }
    String body = cut(answer.text(), OpenPullRequestTool.LONGEST_BODY);
    Map<String, ?> arguments =
        Map.of("title", title(turn), "body", body, "leave_uncommitted", true);
    Optional<Ruling.Parked> parked = run(turn, call, opener, arguments);
    if (parked.isPresent()) {
      return new Outcome.Parked(parked.get());
    }
    ActionResult result = result(turn, call);
    boolean isOk = result.status() == ActionResult.Status.OK;
    return adding(answer, (isOk ? "" : NONE) + result.output());
  }

  /** Empty when the work is committed, and the pull request can follow. */
  private Optional<Outcome> commit(Turn turn, Outcome.Completed answer)
      throws InterruptedException {
    Optional<List<String>> paths = work.uncommitted(turn, MOST_FILES + 1);
    if (paths.isEmpty()) {
      return Optional.of(adding(answer, NONE + "The turn changed nothing."));
    }
    String call = callId(turn, "commit");
    if (paths.get().isEmpty() && isNew(turn, call)) {
      return Optional.empty();
    }
    if (paths.get().size() > MOST_FILES) {
      throw Failure.tooLarge(
          "too_many_files",
          "over %d files are uncommitted, so some must be missing from .gitignore: %s."
              .formatted(MOST_FILES, Drafts.listed(paths.get())));
    }
    Optional<Ruling.Parked> parked =
        run(turn, call, shell, Map.of("command", commitCommand(title(turn), paths.get())));
    if (parked.isPresent()) {
      return Optional.of(new Outcome.Parked(parked.get()));
    }
    ActionResult result = result(turn, call);
    return result.status() == ActionResult.Status.OK || paths.get().isEmpty()
        ? Optional.empty()
        : Optional.of(
            adding(answer, NONE + "The work could not be committed:\n" + result.output()));
  }

  /** Naming the paths keeps out the masked ones, even if they are staged. */
  private static String commitCommand(String message, List<String> paths) {
    String named = paths.stream().map(ShellWords::quoted).collect(Collectors.joining(" "));
    return """
    git update-index --add --remove -- %2$s &&
    git --literal-pathspecs commit --message %1$s -- %2$s\
    """
        .formatted(ShellWords.quoted(message), named);
  }

  private Optional<Ruling.Parked> run(Turn turn, String id, Tool tool, Map<String, ?> arguments)
      throws InterruptedException {
    if (turn.journal().history().call(id) instanceof CallState.Finished) {
      return Optional.empty();
    }
    turn.steering().checkpoint();
    var call = new ToolCall(id, tool.spec().name(), Json.write(arguments));
    return toolCalls.run(
        turn.caller(), Toolbox.of(tool), turn.tools(), new Transcript.OpenCall(id, call));
  }

  private static boolean needsReminder(History history) {
    return history.lastAnswer().isEmpty()
        && history.transcript().entries().stream()
            .filter(entry -> entry.sequence() >= history.firstSequenceOfTurn())
            .noneMatch(
                it -> it.message() instanceof Message.User user && user.text().contains(REMINDER));
  }

  private static String callId(Turn turn, String step) {
    return step + " of turn " + turn.journal().turn();
  }

  private static boolean isNew(Turn turn, String call) {
    return turn.journal().history().call(call) instanceof CallState.New;
  }

  private static ActionResult result(Turn turn, String call) {
    return ((CallState.Finished) turn.journal().history().call(call)).result();
  }

  private static String title(Turn turn) {
    String task = String.join("\n", turn.journal().history().requests()).strip();
    return cut(task.lines().findFirst().orElse("Work by Reeve").strip(), TITLE_LENGTH);
  }

  private static String cut(String text, int length) {
    return text.codePointCount(0, text.length()) <= length
        ? text
        : text.substring(0, text.offsetByCodePoints(0, length - 1)) + "…";
  }

  private static Outcome adding(Outcome.Completed answer, String note) {
    return new Outcome.Completed(answer.text() + "\n\n" + note, answer.output());
  }
}
