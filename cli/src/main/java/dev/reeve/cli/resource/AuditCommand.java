package dev.reeve.cli.resource;

import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "audit",
    description = "Export what agents did and people decided, oldest first, as JSON Lines.")
public final class AuditCommand implements Callable<Integer> {
  @Option(names = "--csv", description = "As CSV that is safe to open in a spreadsheet.")
  private boolean csv;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "From this UTC day or time on, such as 2027-01-31 or 2027-01-31T09:00Z.")
  private @Nullable String since;

  @Option(names = "--until", paramLabel = "TIME", description = "Only what came before it.")
  private @Nullable String until;

  @Option(names = "--session", paramLabel = "ID", description = "Only this session's.")
  private @Nullable String session;

  @Override
  public Integer call() {
    String route =
        "/audit?format="
            + (csv ? "csv" : "jsonl")
            + parameter("since", since)
            + parameter("until", until)
            + parameter("session", session);
    Client.fromEnvironment().api().withoutTimeLimit().print(route);
    return 0;
  }

  private static String parameter(String name, @Nullable String value) {
    return value == null ? "" : Api.route("&%s=%s", name, value);
  }
}
