package dev.reeve.cli.trial;

import dev.reeve.cli.rest.Api;
import dev.reeve.cli.screen.Cost;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Table;
import java.time.Duration;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A scorecard on the terminal. */
final class ScorecardView {
  private static final Duration LOOK_EVERY = Duration.ofMillis(500);

  private ScorecardView() {}

  /** Waits for the verdict, prints it, and gives the exit code. */
  static int follow(Api api, String id, Output output) throws InterruptedException {
    for (int shown = -1; ; Thread.sleep(LOOK_EVERY)) {
      JsonNode card = Api.patiently(() -> api.get(Api.route("/scorecards/%s", id)));
      if (card.has("verdict")) {
        print(card, output);
        return card.path("verdict").asString().matches("promote|measured") ? 0 : 1;
      }
      if (card.path("finished").asInt() != shown) {
        shown = card.path("finished").asInt();
        output.progress().line(Screen.Style.FAINT, id + ": " + progress(card) + " trials");
      }
    }
  }

  static Table summary() {
    return new Table()
        .column("Id", "id")
        .column("Kind", "kind")
        .column("Name", "name")
        .column("Status", "status")
        .column("Verdict", "verdict")
        .column("Project", "project")
        .timeColumn("Started", "createdAt");
  }

  static void print(JsonNode card, Output output) {
    output.print(
        card,
        screen -> {
          new Table()
              .column("Task", "task")
              .column("Replicate", "replicate")
              .column("Incumbent", pair -> outcome(pair.path("incumbent")))
              .column("Candidate", pair -> outcome(pair.path("candidate")))
              .column("Invalid", "invalid")
              .column("Candidate's run", pair -> pair.at("/candidate/runId").asString(""))
              .column("Detail", pair -> pair.at("/candidate/detail").asString(""))
              .printList(screen, card.path("pairs").valueStream().toList());
          screen.line("");
          summary()
              .column("Trials", ScorecardView::progress)
              .column("Incumbent", it -> side(it, "incumbent"))
              .column("Candidate", it -> side(it, "candidate"))
              .column("Gain", it -> estimate(it.at("/tally/gain")))
              .column("Served by", ScorecardView::routes)
              .column("Cost", it -> Cost.full(it.path("usage")))
              .column("Reason", "reason")
              .printOne(screen, card);
        });
  }

  private static String progress(JsonNode card) {
    return card.path("finished").asInt() + " of " + card.path("trials").asInt();
  }

  private static String outcome(JsonNode trial) {
    return trial.path("outcome").asString("")
        + (trial.path("brokeInvariant").asBoolean(false) ? ", broke the invariant" : "");
  }

  private static String side(JsonNode card, String side) {
    return "%.12s  %s"
        .formatted(card.path(side).asString(""), estimate(card.path("tally").path(side)));
  }

  private static String estimate(JsonNode estimate) {
    return estimate.isObject()
        ? "%d%% (95%% interval: %d%% to %d%%)"
            .formatted(
                percent(estimate, "value"), percent(estimate, "low"), percent(estimate, "high"))
        : "";
  }

  private static long percent(JsonNode estimate, String field) {
    return Math.round(estimate.path(field).asDouble() * 100);
  }

  private static String routes(JsonNode card) {
    return card.findValues("routes").stream()
        .flatMap(JsonNode::valueStream)
        .map(route -> route.valueStream().map(JsonNode::asString).collect(Collectors.joining(", ")))
        .distinct()
        .collect(Collectors.joining("\n"));
  }
}
