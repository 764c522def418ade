package dev.reeve.cli.resource;

import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "roles",
    addMethodSubcommands = false,
    description = "The roles in the brain, and whether each can be used.")
public final class RolesCommand {
  private final Client client = Client.fromEnvironment();

  @Command(name = "list", description = "List the roles.")
  void list(@Mixin Output output) {
    output.list(client.api().list("/roles"), table(), "No roles.");
  }

  @Command(name = "show", description = "Show a role.")
  void show(
      @Parameters(paramLabel = "NAME", description = "The role.") String name,
      @Mixin Output output) {
    output.one(client.api().get(Api.route("/roles/%s", name)), table());
  }

  private static Table table() {
    return new Table()
        .column("Name", "name")
        .column("Runtime", "runtime")
        .column("Profile", "profile")
        .column("Tools", "tools")
        .column("MCP", "mcp")
        .column("Problem", "error");
  }
}
