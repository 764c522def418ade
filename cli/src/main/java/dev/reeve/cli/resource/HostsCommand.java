package dev.reeve.cli.resource;

import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "hosts", addMethodSubcommands = false, description = "The machines of a cluster.")
public final class HostsCommand {
  private final Client client = Client.fromEnvironment();

  @Command(name = "list", description = "List the hosts, and the workspaces that each has.")
  void list(@Mixin Output output) {
    output.list(client.api().list("/hosts"), table(), "No hosts: the servers are embedded.");
  }

  @Command(
      name = "remove",
      description = {
        "Stop waiting for a host that will not come back.",
        "Its sessions go on elsewhere, without the files of which there is no copy."
      })
  void remove(
      @Parameters(paramLabel = "NAME", description = "The host.") String name,
      @Mixin Output output) {
    output.one(client.api().delete(Api.route("/hosts/%s", name)), table());
  }

  private static Table table() {
    return new Table()
        .column("Name", "name")
        .column("Status", "status")
        .column("Workers", "workers")
        .column("APIs", "apis")
        .timeColumn("Seen", "seenAt")
        .column("Brain", host -> "%.12s".formatted(host.path("revision").asString("")))
        .column("Workspaces", "workspaces")
        .column("Without a copy", "uncopied");
  }
}
