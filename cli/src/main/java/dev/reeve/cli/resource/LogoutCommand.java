package dev.reeve.cli.resource;

import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "logout",
    description = "Forget Reeve's own login to a subscription, and revoke it.")
public final class LogoutCommand implements Runnable {
  @Parameters(paramLabel = "NAME", description = "claude or codex.")
  private String name;

  @Mixin private Output output;

  @Override
  public void run() {
    JsonNode logout = Client.fromEnvironment().api().delete(Api.route("/logins/%s", name));
    output.say(
        logout,
        switch (logout.path("outcome").asString("")) {
          case "none" -> "Reeve was not logged in to " + name + ".";
          case "revoked" -> "Reeve is logged out of " + name + ".";
          default ->
              "Reeve has forgotten its login, but the vendor did not confirm that it is revoked."
                  + " You can end it in your account's settings.";
        });
  }
}
