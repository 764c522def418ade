package dev.reeve.agent.tool;

import static dev.reeve.agent.tool.BuiltIn.withNote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import dev.reeve.record.action.ActionResult;
import dev.reeve.sandbox.JailedProcess;
import dev.reeve.sandbox.LiveProcess;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/** One command that goes on while its turn does, and what its agent is told of it. */
final class BackgroundProcess {
  private static final Duration LAST_WORDS = Duration.ofSeconds(5);
  private static final int TITLE_LENGTH = 80;

  /** Not a count, which would start again after a park and give an old id a new process. */
  private final String id =
      "p" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt(), 6);

  private final String command;
  private final LiveProcess process;
  private final Refusals refusals;
  private final Duration timeout;
  private volatile boolean inputClosed;
  private volatile boolean cancelled;

  BackgroundProcess(String command, LiveProcess process, Refusals refusals, Duration timeout) {
    this.command = command;
    this.process = process;
    this.refusals = refusals;
    this.timeout = timeout;
  }

  String id() {
    return id;
  }

  String command() {
    return command;
  }

  /** Its id, and enough of its command to know it by. */
  String title() {
    var start = new StringBuilder();
    command
        .strip()
        .codePoints()
        .takeWhile(point -> point != '\n')
        .limit(TITLE_LENGTH)
        .forEach(start::appendCodePoint);
    return id + " (" + start + ")";
  }

  boolean isRunning() {
    return process.isRunning();
  }

  void send(String input, boolean thenClose) {
    if (!isRunning()) {
      throw Failure.conflict("process_ended", "Process " + id + " has ended. Read it to see how.");
    }
    if (inputClosed) {
      throw Failure.conflict("input_closed", "The input of process " + id + " has been closed.");
    }
    if (!process.send(input.getBytes(UTF_8), thenClose)) {
      throw Failure.conflict(
          "input_unread", "Nothing was sent: process " + id + " has not read its earlier input.");
    }
    inputClosed = thenClose;
  }

  ActionResult read(Duration patience, boolean untilExit) throws InterruptedException {
    if (untilExit) {
      process.awaitExit(patience);
    } else {
      process.awaitOutput(patience);
    }
    LiveProcess.News news = process.take();
    String gap =
        news.dropped() == 0
            ? ""
            : "[%d characters of output are left out here.]\n".formatted(news.dropped());
    String output = refusals.below(gap + news.output());
    String name = "Process " + id;
    JailedProcess.Exit exit = news.exit();
    if (exit == null) {
      return ActionResult.ok(withNote(output, name + " is running."));
    }
    if (cancelled) {
      return ActionResult.ok(withNote(output, name + " was cancelled."));
    }
    if (exit.timedOut()) {
      return ActionResult.error(
          withNote(
              output, name + " timed out after " + timeout.toSeconds() + " s, and was killed."));
    }
    String ended = withNote(output, name + " exited with code " + exit.code() + ".");
    return exit.code() == 0 ? ActionResult.ok(ended) : ActionResult.error(ended);
  }

  ActionResult cancel() throws InterruptedException {
    if (isRunning()) {
      cancelled = true;
      kill();
    }
    return read(LAST_WORDS, true);
  }

  void kill() {
    process.close();
  }
}
