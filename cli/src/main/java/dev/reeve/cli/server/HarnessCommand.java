package dev.reeve.cli.server;

import dev.reeve.assembly.ProgramsFeature;
import dev.reeve.assembly.Resources;
import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Screen.Style;
import dev.reeve.cli.screen.Table;
import dev.reeve.resource.program.Cli;
import dev.reeve.resource.program.Installation;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "harness",
    addMethodSubcommands = false,
    description = "The vendors' CLIs: Claude Code, Codex and OpenCode.")
public final class HarnessCommand {
  private static final String NAME = "claude, codex or opencode.";

  private final Client client = Client.fromEnvironment();

  @Command(name = "list", description = "List the CLIs that the server finds, and their versions.")
  void list(@Mixin Output output) {
    output.list(client.api().list("/harnesses"), table(), "");
  }

  @Command(name = "show", description = "Show a CLI.")
  void show(
      @Parameters(paramLabel = "NAME", description = NAME) String name, @Mixin Output output) {
    output.one(client.api().get(Api.route("/harnesses/%s", name)), table());
  }

  /** It needs no server, and so npm has this terminal's settings and not a stale server's. */
  @Command(name = "install", description = "Install the version that Reeve is tested with.")
  void install(
      @Parameters(paramLabel = "NAME", description = NAME) String name, @Mixin Output output)
      throws InterruptedException {
    Cli cli = Cli.named(name);
    String wanted = cli.title() + " " + cli.pinnedVersion();
    var host = new Host(System.getenv());
    try (Resources resources = host.resources(host.prepare(), Set::of)) {
      Screen.err().line(Style.FAINT, "Getting " + wanted + " with npm.");
      ProgramsFeature.installer(resources).install(cli);
      output.say(
          Json.MAPPER.valueToTree(Installation.of(cli, resources.programs())),
          wanted + " is installed. To use it: reeve run --runtime " + name + " \"your task\"");
    }
  }

  private static Table table() {
    return new Table()
        .column("Name", "name")
        .column("Version", "version")
        .column("Pinned", "pinnedVersion")
        .column("Where", HarnessCommand::where);
  }

  private static String where(JsonNode item) {
    return item.path(item.has("error") ? "error" : "path").asString("");
  }
}
