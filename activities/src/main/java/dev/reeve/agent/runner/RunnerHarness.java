package dev.reeve.agent.runner;

import dev.reeve.agent.harness.Harness;
import dev.reeve.agent.harness.ToolSteps;
import dev.reeve.agent.harness.Turn;
import dev.reeve.agent.tool.Jails;
import dev.reeve.agent.tool.ToolCalls;
import dev.reeve.agent.tool.Toolboxes;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.text.Excerpt;
import dev.reeve.record.budget.MustWait;
import dev.reeve.record.journal.RunnerLog;
import dev.reeve.resource.model.Models;
import dev.reeve.resource.revision.TurnBrains;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;

/** Runs a role's own program as the agent loop, in a jail where all it can do is to ask. */
public final class RunnerHarness implements Harness {
  public static final String NAME = "runner";

  private static final int MOST_STARTS = 10;
  private static final int LONGEST_REPORT = 2_000;

  private final Models models;
  private final Toolboxes toolboxes;
  private final ToolCalls toolCalls;
  private final Jails jails;
  private final RunnerFolders folders;
  private final UnaryOperator<String> redaction;
  private final Duration silence;

  public RunnerHarness(
      Models models,
      Toolboxes toolboxes,
      ToolCalls toolCalls,
      Jails jails,
      TurnBrains brains,
      UnaryOperator<String> redaction,
      Duration silence) {
    this.models = models;
    this.toolboxes = toolboxes;
    this.toolCalls = toolCalls;
    this.jails = jails;
    folders = new RunnerFolders(brains);
    this.redaction = redaction;
    this.silence = silence;
  }

  @Override
  public Outcome run(Turn turn) throws InterruptedException {
    List<String> command = turn.role().runner();
    if (command.isEmpty()) {
      throw Failure.invalid(
          "harness_missing",
          "The role %s names no runner. Give it one, as in \"runner: bash /app/brain/runners/example.sh\"."
              .formatted(turn.role().name()));
    }
    var kernel =
        new Kernel(
            turn,
            models.open(turn.runtime()),
            new ToolSteps(turn, toolboxes, toolCalls),
            toolCalls);
    RunnerLog log = turn.journal().history().runnerLog();
    for (int start = 1; ; start++) {
      int replies = log.size();
      turn.journal().checkClaim();
      try (var scratch = new Scratch(turn.workplace());
          var channel =
              new Channel(
                  jails
                      .isolated()
                      .start(
                          turn.workplace(), command, scratch.directory(), folders.mountsFor(turn)),
                  silence)) {
        String report;
        try {
          return converse(turn, kernel, channel);
        } catch (ProtocolError error) {
          report = report("Protocol error of the runner: " + error.getMessage(), channel);
          if (!error.isCutOff()) {
            return new Outcome.Failed("runner_protocol_error", report);
          }
        } catch (RunnerGone gone) {
          report = report("The runner " + gone.getMessage() + " before session.complete.", channel);
        }
        if (start == MOST_STARTS || (start > 1 && log.size() == replies)) {
          return new Outcome.Failed("runner_failed", report);
        }
        turn.notice(report + "\nIt is started again, and given its journaled replies.");
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot prepare the runner's directory", e);
      }
    }
  }

  private static Outcome converse(Turn turn, Kernel kernel, Channel channel)
      throws ProtocolError, RunnerGone, InterruptedException {
    Outcome outcome;
    try {
      outcome = new Dialogue(turn, kernel, channel).run();
    } catch (InterruptedException | MustWait e) {
      channel.dismiss(e instanceof MustWait ? "waiting" : "interrupted");
      throw e;
    }
    channel.dismiss(
        switch (outcome) {
          case Outcome.Completed _ -> "completed";
          case Outcome.Parked _, Outcome.Limited _ -> "waiting";
          case Outcome.Failed _ -> "failed";
          case Outcome.Stopped _ -> "interrupted";
        });
    return outcome;
  }

  private String report(String what, Channel channel) throws InterruptedException {
    String stderr = Excerpt.of(redaction.apply(channel.diagnostics()), LONGEST_REPORT, "...");
    return Envelopes.printable(
        redaction.apply(what) + (stderr.isEmpty() ? "" : "\nIts stderr:\n" + stderr));
  }
}
