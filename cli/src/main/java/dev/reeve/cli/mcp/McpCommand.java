package dev.reeve.cli.mcp;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "mcp",
    addMethodSubcommands = false,
    description = "MCP servers and their sign-ins.")
public final class McpCommand {
  private static final String SERVERS = "/mcp/servers";

  private final Client client = Client.fromEnvironment();

  @Command(name = "add", description = "Add a server, by its URL or by the command that runs it.")
  void add(
      @Parameters(index = "0", paramLabel = "NAME", description = "What roles call it.")
          String name,
      @Parameters(
              index = "1..*",
              arity = "1..*",
              paramLabel = "URL | -- COMMAND",
              description = "A Streamable HTTP endpoint, or a stdio server and its arguments.")
          List<String> target,
      @Mixin ServerOptions options,
      @Mixin JailOptions jail,
      @Mixin Output output) {
    ObjectNode server = options.describe(target, System.getenv()).put("name", name);
    jail.addTo(server);
    output.say(
        client.api().post(SERVERS, server),
        "Added %1$s. Check it with \"reeve mcp tools %1$s\", and give it to a role with \"mcp: [%1$s]\"."
            .formatted(name));
  }

  @Command(name = "import", description = "Add the servers of an .mcp.json file.")
  int importFile(
      @Parameters(
              arity = "0..1",
              paramLabel = "FILE",
              defaultValue = ".mcp.json",
              description = "By default .mcp.json.")
          Path file,
      @Mixin JailOptions jail,
      @Mixin Output output) {
    List<JsonNode> outcomes = new ArrayList<>();
    for (McpJson.Entry entry : McpJson.read(file)) {
      ObjectNode outcome = Json.MAPPER.createObjectNode().put("name", entry.name());
      try {
        ObjectNode server = entry.describe(System.getenv());
        if (server.has("command")) {
          jail.addTo(server);
        }
        client.api().post(SERVERS, server);
        boolean offline = server.has("command") && !server.has("network");
        outcome
            .put("outcome", "added")
            .put("detail", entry.target() + (offline ? ", jailed without network" : ""));
      } catch (Failure failure) {
        boolean known = failure.code().equals("mcp_server_exists");
        boolean off = failure.code().equals(McpJson.DISABLED);
        outcome.put("outcome", known || off ? "skipped" : "failed");
        outcome.put("detail", failure.getMessage());
      }
      outcomes.add(outcome);
    }
    output.list(
        outcomes,
        new Table().column("Name", "name").column("Outcome", "outcome").column("Detail", "detail"),
        "It lists no servers.");
    return outcomes.stream()
            .anyMatch(outcome -> outcome.path("outcome").asString().equals("failed"))
        ? ExitCode.SOFTWARE
        : ExitCode.OK;
  }

  @Command(name = "list", description = "List the servers.")
  void list(@Mixin Output output) {
    output.list(
        client.api().list(SERVERS),
        new Table()
            .column("Name", "name")
            .column(
                "Server",
                server -> server.path("url").asString(server.path("command").asString("")))
            .column("From", server -> server.path("added").asBoolean() ? "added" : "reeve.yaml")
            .column("State", McpCommand::state),
        "No MCP servers.");
  }

  @Command(name = "tools", description = "Ask a server for its tools.")
  void tools(
      @Parameters(paramLabel = "NAME", description = "The server.") String name,
      @Mixin Output output) {
    output.list(
        client.api().list(Api.route(SERVERS + "/%s/tools", name)),
        new Table().column("Tool", "name").column("Description", "description"),
        "It has no tools.");
  }

  @Command(name = "login", description = "Sign in to a server. The turns that wait for it go on.")
  void login(
      @Parameters(paramLabel = "NAME", description = "The server.") String name,
      @Option(names = "--no-wait", description = "Print the link and exit.") boolean noWait,
      @Option(
              names = "--address",
              paramLabel = "URL",
              description = "Finish with the address that an earlier link ended at.")
          @Nullable String address,
      @Mixin Output output)
      throws InterruptedException {
    var signIn = new SignIn(client.api(), name);
    if (address != null) {
      JsonNode done = SignIn.complete(client.api(), address);
      output.say(done, "Signed in to " + done.path("server").asString() + ".");
    } else if (noWait) {
      JsonNode link = signIn.link();
      output.say(link, link.path("url").asString());
    } else {
      output.say(signIn.interactively(output.progress()), "Signed in to " + name + ".");
    }
  }

  @Command(name = "logout", description = "Revoke and delete a server's tokens.")
  void logout(
      @Parameters(paramLabel = "NAME", description = "The server.") String name,
      @Mixin Output output) {
    JsonNode done =
        client.api().post(Api.route(SERVERS + "/%s/logout", name), Json.MAPPER.createObjectNode());
    output.say(
        done,
        done.path("revoked").asBoolean()
            ? "Signed out of " + name + ", and its tokens are revoked."
            : "Reeve holds no token for " + name + " now. Its issuer confirmed no revocation.");
  }

  @Command(name = "rm", description = "Remove an added server, with its keys and files.")
  void remove(
      @Parameters(paramLabel = "NAME", description = "The server.") String name,
      @Mixin Output output) {
    client.api().delete(Api.route(SERVERS + "/%s", name));
    output.say(Json.MAPPER.createObjectNode().put("name", name), "Removed " + name + ".");
  }

  private static String state(JsonNode server) {
    if (server.has("error")) {
      return server.path("error").asString();
    }
    if (server.path("needsSignIn").asBoolean()) {
      return "needs a sign-in";
    }
    return server.has("signedInAt") ? "signed in" : "";
  }
}
