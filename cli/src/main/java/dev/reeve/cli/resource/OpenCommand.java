package dev.reeve.cli.resource;

import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "open",
    description = {
      "Open the console in a browser, already unlocked.",
      "It starts the program in BROWSER, or else xdg-open."
    })
public final class OpenCommand implements Callable<Integer> {
  @Parameters(arity = "0..1", paramLabel = "PAGE", description = "Such as usage or sessions/ID.")
  private @Nullable String page;

  @Option(names = "--print", description = "Only print the link.")
  private boolean print;

  @Mixin private Output output;

  @Override
  public Integer call() throws IOException {
    Client client = Client.fromEnvironment();
    JsonNode made = client.api().post("/console/codes", Json.MAPPER.createObjectNode());
    String link =
        client.api().url()
            + Api.route("/#code=%s", made.path("code").asString())
            + (page == null ? "" : Api.route("&page=%s", page));
    output.say(
        Json.MAPPER.createObjectNode().put("url", link).set("expiresAt", made.path("expiresAt")),
        link);
    if (!print && !output.isJson()) {
      Screen.err()
          .line(
              (browse(pageLeadingTo(link, client)) ? "If no browser opens, follow" : "Follow")
                  + " that link. It works once, for two minutes.");
    }
    return 0;
  }

  /** Every user of the machine can read a browser's arguments, so the link is not one of them. */
  private static Path pageLeadingTo(String link, Client client) throws IOException {
    client.home().prepare();
    return Files.writeString(
        client.home().run().resolve("open.html"),
        "<!doctype html><title>Reeve</title><meta http-equiv=refresh content=\"0;url=%s\">\n"
            .formatted(link.replace("&", "&amp;")));
  }

  private static boolean browse(Path page) {
    String browser = System.getenv().getOrDefault("BROWSER", "");
    try {
      new ProcessBuilder(browser.isBlank() ? "xdg-open" : browser, page.toUri().toString())
          .redirectOutput(Redirect.DISCARD)
          .redirectError(Redirect.DISCARD)
          .start();
      return true;
    } catch (IOException _) {
      return false;
    }
  }
}
