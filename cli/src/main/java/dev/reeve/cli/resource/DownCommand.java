package dev.reeve.cli.resource;

import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "down",
    description = {"Stop Reeve and its servers.", "Unfinished turns go on at the next start."})
public final class DownCommand implements Runnable {
  @Mixin private Output output;

  @Override
  public void run() {
    boolean stopped = Client.fromEnvironment().server().stop();
    output.say(
        Json.MAPPER.createObjectNode().put("stopped", stopped),
        stopped ? "Reeve has stopped." : "Reeve was not running.");
  }
}
