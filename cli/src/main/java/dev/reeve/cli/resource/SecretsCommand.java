package dev.reeve.cli.resource;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import dev.reeve.record.secret.Secret;
import java.io.Console;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "secrets",
    addMethodSubcommands = false,
    description = "Secrets that the proxy adds for agents.")
public final class SecretsCommand {
  private final Client client = Client.fromEnvironment();

  @Command(name = "set", description = "Store a secret, from a prompt or standard input.")
  void set(
      @Parameters(index = "0", paramLabel = "NAME", description = "Such as NPM_TOKEN.") String name,
      // Taken only so that the parser's own error does not repeat a value.
      @Parameters(index = "1..*", hidden = true) @Nullable List<String> more,
      @Mixin Output output)
      throws IOException {
    if (more != null || name.contains("=")) {
      throw Failure.invalid(
          "secret_in_arguments",
          "Other programs and your shell's history can read arguments. Give only the name, and type"
              + " the value at the prompt or pipe it in.");
    }
    JsonNode body =
        Json.MAPPER
            .createObjectNode()
            .put("name", Secret.grantableName(name))
            .put("value", readValue(name));
    output.say(client.api().post("/secrets", body), "Stored " + name + ".");
  }

  @Command(name = "list", description = "List the secrets, without their values.")
  void list(@Mixin Output output) {
    output.list(
        client.api().list("/secrets"),
        new Table().column("Name", "name").timeColumn("Set", "updatedAt"),
        "No secrets.");
  }

  @Command(name = "rm", description = "Remove a secret.")
  void remove(
      @Parameters(paramLabel = "NAME", description = "The secret.") String name,
      @Mixin Output output) {
    client.api().delete(Api.route("/secrets/%s", Secret.removableName(name)));
    output.say(Json.MAPPER.createObjectNode().put("name", name), "Removed " + name + ".");
  }

  @Command(name = "rotate-key", description = "Encrypt every secret under a new key.")
  void rotateKey(@Mixin Output output) {
    JsonNode rotation = client.api().post("/secrets/rotate-key", Json.MAPPER.createObjectNode());
    output.say(
        rotation,
        rotation.path("secrets").asInt() == 0
            ? "No secrets. The first one will get a new key."
            : "The secrets are under a new key. Back up the home's keys directory again.");
  }

  private static String readValue(String name) throws IOException {
    Optional<Console> console = Optional.ofNullable(System.console()).filter(Console::isTerminal);
    if (console.isPresent()) {
      char[] typed = console.get().readPassword("Value of %s: ", name);
      return typed == null ? "" : new String(typed);
    }
    if (Files.readSymbolicLink(Path.of("/proc/self/fd/0")).toString().matches("/dev/(pts|tty).*")) {
      throw Failure.invalid(
          "no_prompt",
          "With the output redirected, typing cannot be hidden. Pipe the value in, or drop the"
              + " redirection.");
    }
    byte[] bytes = System.in.readNBytes(2 * Secret.MOST_BYTES);
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException _) {
      throw Failure.invalid("invalid_secret", "The value is not UTF-8 text. Save it as that.");
    }
  }
}
