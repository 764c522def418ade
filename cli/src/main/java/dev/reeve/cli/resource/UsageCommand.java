package dev.reeve.cli.resource;

import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Cost;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(name = "usage", description = "Show where the money, tokens and time went.")
public final class UsageCommand implements Runnable {
  enum By {
    ROLE,
    RUNTIME,
    DAY,
    SESSION,
    PROJECT
  }

  @Option(
      names = "--by",
      paramLabel = "WHAT",
      description = "role (the default), runtime, day, session or project.")
  private By by = By.ROLE;

  @Option(names = "--days", paramLabel = "N", description = "UTC days, with today. Default: 7.")
  private int days = 7;

  @Mixin private Output output;

  @Override
  public void run() {
    String name = by.name().toLowerCase(Locale.ROOT);
    JsonNode report =
        Client.fromEnvironment()
            .api()
            .get(Api.route("/usage?by=%s&days=%s", name, Integer.toString(days)));
    String since = report.path("since").asString("");
    if (report.path("items").isEmpty()) {
      output.say(report, "No model has been called since " + since + ".");
      return;
    }
    var table =
        new Table()
            .column(
                name,
                row ->
                    row.path("name").asString("").isEmpty()
                        ? "(none)"
                        : row.path("name").asString(""))
            .column("Cost", Cost::brief)
            .column("Calls", row -> "%,d".formatted(row.path("calls").asLong(0)))
            .column("Tokens", row -> "%,d".formatted(row.path("tokens").asLong(0)))
            .column("Work", row -> time(Duration.ofMillis(row.path("workMillis").asLong(0))));
    output.print(
        report,
        screen -> {
          screen.line("Since " + since + " (UTC)");
          table.printList(
              screen,
              Stream.concat(report.path("items").valueStream(), Stream.of(report.path("total")))
                  .toList());
        });
  }

  static String time(Duration time) {
    return "%d:%02d:%02d".formatted(time.toHours(), time.toMinutesPart(), time.toSecondsPart());
  }
}
