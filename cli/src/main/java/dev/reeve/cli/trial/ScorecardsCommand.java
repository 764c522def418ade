package dev.reeve.cli.trial;

import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "scorecards", addMethodSubcommands = false, description = "The results of trials.")
public final class ScorecardsCommand {
  private final Client client = Client.fromEnvironment();

  @Command(name = "list", description = "List the scorecards, newest first.")
  void list(@Mixin Output output) {
    output.list(client.api().list("/scorecards"), ScorecardView.summary(), "No scorecards.");
  }

  @Command(name = "show", description = "Show a scorecard and its pairs.")
  void show(
      @Parameters(paramLabel = "ID", description = "The scorecard.") String id,
      @Mixin Output output) {
    ScorecardView.print(client.api().get(Api.route("/scorecards/%s", id)), output);
  }

  @Command(name = "attach", description = "Wait for a scorecard's verdict.")
  int attach(
      @Parameters(paramLabel = "ID", description = "The scorecard.") String id,
      @Mixin Output output)
      throws InterruptedException {
    return ScorecardView.follow(client.api(), id, output);
  }

  @Command(name = "cancel", description = "Stop a scorecard's trials.")
  void cancel(
      @Parameters(paramLabel = "ID", description = "The scorecard.") String id,
      @Mixin Output output) {
    JsonNode card =
        client.api().post(Api.route("/scorecards/%s/cancel", id), Json.MAPPER.createObjectNode());
    output.say(card, id + " has ended. " + card.path("reason").asString());
  }
}
