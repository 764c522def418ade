package dev.reeve.cli.resource;

import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "resume", description = "Release the agents that `reeve pause` holds.")
public final class ResumeCommand implements Runnable {
  @Mixin private Output output;

  @Override
  public void run() {
    output.say(
        Client.fromEnvironment().api().post("/resume", Json.MAPPER.createObjectNode()),
        "Agents may work.");
  }
}
