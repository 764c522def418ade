package dev.reeve.cli.resource;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Screen.Style;
import dev.reeve.cli.screen.Table;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "login",
    description = {
      "Give Reeve a login of its own to a subscription.",
      "The browser may be on any machine. Your own CLI stays logged in."
    })
public final class LoginCommand implements Callable<Integer> {
  private static final Duration LOOK_EVERY = Duration.ofMillis(500);

  private final Client client = Client.fromEnvironment();

  @Parameters(
      paramLabel = "NAME",
      defaultValue = "list",
      description = "claude or codex. With list, or no name, it lists the logins.")
  private String name;

  @Mixin private Output output;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (name.equals("list")) {
      output.list(
          client.api().get("/logins").path("items").valueStream().toList(),
          new Table()
              .column("Name", "name")
              .column("Status", "status")
              .column("Account", "account")
              .column("Plan", "plan"),
          "No logins.");
      return ExitCode.OK;
    }
    String route = Api.route("/logins/%s", name);
    JsonNode login = client.api().post(route, Json.MAPPER.createObjectNode());
    if (login.has("signIn")) {
      Screen screen = output.progress();
      screen.line("Open this address in a browser, on any machine, and sign in:");
      screen.line(Style.STRONG, "  " + login.at("/signIn/url").asString(""));
      login =
          login.path("signIn").has("userCode")
              ? awaitApproval(route, login, screen)
              : enterCode(route, screen);
    }
    String account = login.has("account") ? " as " + login.path("account").asString("") : "";
    output.say(login, "Reeve is logged in to " + name + account + ".");
    return ExitCode.OK;
  }

  private JsonNode awaitApproval(String route, JsonNode begun, Screen screen)
      throws InterruptedException {
    screen.line("Enter this code there, within 15 minutes:");
    screen.line(Style.STRONG, "  " + begun.at("/signIn/userCode").asString(""));
    JsonNode login = begun;
    while (login.path("signIn").equals(begun.path("signIn"))) {
      Thread.sleep(LOOK_EVERY);
      login = client.api().get(route);
    }
    if (login.has("signIn") || !login.path("status").asString("").equals("active")) {
      throw Failure.conflict(
          "sign_in_failed",
          login.at("/signIn/error").asString("Another login or a logout has ended this sign-in."));
    }
    return login;
  }

  private JsonNode enterCode(String route, Screen screen) throws IOException {
    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    while (true) {
      screen.write(Style.STRONG, "Paste the code that the page shows: ");
      String code = input.readLine();
      screen.lineEntered();
      if (code == null) {
        throw Failure.invalid("no_code", "The input ended before a code was pasted.");
      }
      try {
        return client.api().post(route + "/code", Json.MAPPER.createObjectNode().put("code", code));
      } catch (Failure failure) {
        if (failure.kind() != Failure.Kind.INVALID) {
          throw failure;
        }
        screen.line(Style.BAD, failure.getMessage());
      }
    }
  }
}
