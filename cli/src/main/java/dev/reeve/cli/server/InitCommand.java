package dev.reeve.cli.server;

import dev.reeve.base.json.Json;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import dev.reeve.stack.Home;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "init",
    description = {
      "Create Reeve's home: its configuration, brain and API token.",
      "Overwrites nothing, and starts nothing."
    })
public final class InitCommand implements Runnable {
  @Mixin private Output output;

  @Override
  public void run() {
    var host = new Host(System.getenv());
    var _ = host.prepare();
    Home home = host.home();
    var _ = home.token(host.env());
    output.one(
        Json.MAPPER
            .createObjectNode()
            .put("home", home.root().toString())
            .put("config", home.config().toString())
            .put("roles", home.brain().resolve("roles").toString()),
        new Table()
            .column("Home", "home")
            .column("Configuration", "config")
            .column("Roles", "roles")
            .column(
                "Next",
                _ ->
                    "`reeve doctor` checks this machine, and `reeve run \"your task\"` starts work."));
  }
}
