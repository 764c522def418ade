package dev.reeve.cli.resource;

import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "pause",
    description = "Hold every agent before its next step, until `reeve resume`. Nothing is lost.")
public final class PauseCommand implements Runnable {
  @Mixin private Output output;

  @Override
  public void run() {
    output.say(
        Client.fromEnvironment().api().post("/pause", Json.MAPPER.createObjectNode()),
        "Agents are paused. Each finishes the step that it is in. `reeve resume` releases them.");
  }
}
