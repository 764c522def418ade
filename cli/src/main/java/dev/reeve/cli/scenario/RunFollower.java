package dev.reeve.cli.scenario;

import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Cost;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.turn.Approver;
import dev.reeve.cli.turn.InlineApprover;
import dev.reeve.cli.turn.Keyboard;
import dev.reeve.cli.turn.PendingCard;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Shows a run's steps as they change, and asks its cards, until it ends. */
public final class RunFollower {
  /** A step's card is no event of the run's, so the graph is what has to be watched. */
  private static final Duration LOOK_EVERY = Duration.ofMillis(300);

  private final Client client;
  private final Output output;
  private final Screen screen;
  private final Map<String, String> shown = new HashMap<>();
  private final Semaphore typed = new Semaphore(0);
  private @Nullable PendingCard cards;

  public RunFollower(Client client, Output output) {
    this.client = client;
    this.output = output;
    screen = output.progress();
  }

  /** For a command that has begun to read the keyboard. */
  public RunFollower(Client client, Output output, Approver approver) {
    this(client, output);
    cards = cardsFor(approver);
  }

  /** Returns the command's exit code. */
  public int followUnless(boolean detached, JsonNode started) throws InterruptedException {
    String id = started.path("id").asString();
    if (detached) {
      output.say(
          started,
          "Started " + id + ". To follow it and answer its cards:\n  reeve runs attach " + id);
      return 0;
    }
    screen.line(Screen.Style.FAINT, "Run " + id + " of " + started.path("scenario").asString());
    while (true) {
      long began = System.nanoTime();
      JsonNode run = Api.patiently(() -> look(id));
      // A large graph is asked for less often.
      long pause =
          Math.clamp(
              5 * (System.nanoTime() - began), LOOK_EVERY.toNanos(), 10 * LOOK_EVERY.toNanos());
      if (run.has("endedAt")) {
        return conclude(run);
      }
      var _ = typed.tryAcquire(pause, TimeUnit.NANOSECONDS);
    }
  }

  static String nameOf(JsonNode step) {
    return step.path("name").asString() + (step.has("item") ? "[" + step.path("item") + "]" : "");
  }

  static String resultOf(JsonNode run) {
    JsonNode result = run.path("result");
    return result.isContainer() ? Json.write(result) : result.asString("");
  }

  private void show(JsonNode step) {
    String status = step.path("status").asString();
    String line =
        nameOf(step)
            + ": "
            + status
            + (step.path("visits").asInt() > 1 ? ", visit " + step.path("visits") : "")
            + (step.has("sessionId") && step.path("attempt").asInt() > 1
                ? ", attempt " + step.path("attempt")
                : "")
            + (status.equals("waiting") && step.has("target") && !step.has("approvalId")
                ? " for " + step.path("target").asString()
                : "");
    if (step.path("visits").asInt() > 0 && !line.equals(shown.put(nameOf(step), line))) {
      screen.line(status.equals("failed") ? Screen.Style.BAD : Screen.Style.NORMAL, line);
    }
  }

  /** The keyboard is left alone until there is a card. */
  private void attendToCards(JsonNode run) {
    List<String> ids =
        run.path("steps")
            .valueStream()
            .filter(step -> step.has("approvalId"))
            .map(step -> step.path("approvalId").asString())
            .toList();
    if (cards == null && !ids.isEmpty()) {
      cards = cardsFor(new InlineApprover(screen, Keyboard.standardInput(screen)));
    }
    if (cards != null) {
      cards.attend(ids);
    }
  }

  private PendingCard cardsFor(Approver approver) {
    return new PendingCard(client, approver, screen, typed::release);
  }

  private int conclude(JsonNode run) {
    String status = run.path("status").asString();
    output.print(
        run,
        out -> {
          if (run.has("result")) {
            out.line(resultOf(run));
          }
          if (run.has("error")) {
            out.line(Screen.Style.BAD, run.path("error").asString());
          }
          out.line(
              Screen.Style.FAINT,
              "The run "
                  + (status.equals("stopped") ? "was stopped" : status)
                  + ". Cost: "
                  + Cost.full(run.path("usage")));
          if (!status.equals("succeeded")
              && !run.path("errorCode").asString("").equals("ended_in_failure")) {
            out.line("To go on from there: reeve runs retry " + run.path("id").asString());
          }
        });
    return status.equals("succeeded") ? 0 : 1;
  }

  private JsonNode look(String id) {
    JsonNode run = client.api().get(Api.route("/runs/%s", id));
    run.path("steps").forEach(this::show);
    if (!run.has("endedAt")) {
      attendToCards(run);
    }
    return run;
  }
}
