package dev.reeve.cli.resource;

import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Table;
import dev.reeve.record.access.Level;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "tokens",
    addMethodSubcommands = false,
    description = "Named API tokens, for other people and programs.")
public final class TokensCommand {
  private final Client client = Client.fromEnvironment();

  @Command(name = "create", description = "Make a token, and print it this once.")
  void create(
      @Parameters(paramLabel = "NAME", description = "Recorded with its decisions.") String name,
      @Option(
              names = "--level",
              paramLabel = "LEVEL",
              defaultValue = "viewer",
              description = "viewer (the default), approver or operator.")
          Level level,
      @Mixin Output output) {
    JsonNode issued =
        client
            .api()
            .post(
                "/tokens",
                Json.MAPPER.createObjectNode().put("name", name).put("level", level.name()));
    output.say(issued, issued.path("token").asString(""));
    if (!output.isJson()) {
      Screen.err().line("That is " + identity(issued) + ". It cannot be shown again.");
    }
  }

  @Command(name = "list", description = "List the tokens, without their values.")
  void list(
      @Option(names = "--all", description = "The revoked ones too.") boolean all,
      @Mixin Output output) {
    var table =
        new Table()
            .column("Name", "name")
            .column("Level", "level")
            .timeColumn("Made", "createdAt")
            .column("By", "createdBy");
    output.list(
        client.api().list("/tokens?all=" + all),
        all ? table.timeColumn("Revoked", "revokedAt").column("Revoked by", "revokedBy") : table,
        "No named tokens.");
  }

  @Command(name = "revoke", description = "End a token at once, with its streams and codes.")
  void revoke(
      @Parameters(paramLabel = "NAME", description = "Its name, or the token itself.") String name,
      @Mixin Output output) {
    client.api().delete(Api.route("/tokens/%s", name));
    output.say(Json.MAPPER.createObjectNode().put("revoked", name), "Revoked " + name + ".");
  }

  @Command(name = "whoami", description = "Show which token these commands use.")
  void whoAmI(@Mixin Output output) {
    JsonNode me = client.api().get("/me");
    output.say(me, "This is " + identity(me) + ".");
  }

  private static String identity(JsonNode token) {
    return "the token of %s, with the level %s"
        .formatted(token.path("name").asString(""), token.path("level").asString(""));
  }
}
