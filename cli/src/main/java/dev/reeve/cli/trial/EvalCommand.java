package dev.reeve.cli.trial;

import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "eval",
    addMethodSubcommands = false,
    description =
        "Run a benchmark on a model of this machine, or compare two revisions of the brain.")
public final class EvalCommand implements Callable<Integer> {
  private final Client client = Client.fromEnvironment();

  @Mixin private final EvalOptions options = new EvalOptions();
  @Mixin private final Output output = new Output();

  @Override
  public Integer call() throws InterruptedException {
    return options.run(client, false, output);
  }

  @Command(name = "live", description = "The same on a provider's live model. It costs money.")
  int live(@Mixin EvalOptions liveOptions, @Mixin Output liveOutput) throws InterruptedException {
    return liveOptions.run(client, true, liveOutput);
  }

  @Command(name = "list", description = "List the benchmarks.")
  void list(@Mixin Output listOutput) {
    listOutput.list(
        client.api().list("/benchmarks"),
        new Table()
            .column("Name", "name")
            .column("Tasks", it -> Integer.toString(it.path("tasks").size()))
            .column("Description", "description")
            .column("Problem", "error"),
        "No benchmarks.");
  }
}
