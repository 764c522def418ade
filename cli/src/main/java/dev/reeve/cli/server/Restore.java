package dev.reeve.cli.server;

import dev.reeve.automation.upkeep.RestoredWork;
import dev.reeve.base.config.ConfigFile;
import dev.reeve.base.config.ObservabilitySettings.LogFormat;
import dev.reeve.base.db.Database;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import dev.reeve.stack.HomeDatabase;
import dev.reeve.stack.Restoration;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import tools.jackson.databind.node.ObjectNode;

/** The work of {@code reeve restore}, apart from its command so that no other command loads it. */
final class Restore {
  private Restore() {}

  static void from(Path file, Output output) throws InterruptedException {
    var host = new Host(System.getenv());
    Logging.setUp(LogFormat.TEXT);
    RestoredWork held;
    Instant takenAt;
    try (var restoration = Restoration.begin(host.home(), host.tools(), file)) {
      takenAt = restoration.manifest().takenAt();
      held = loadDatabase(host, restoration);
      restoration.finish();
    } catch (IOException e) {
      throw Failure.unavailable("restore_failed", "The backup could not be restored: " + e);
    }
    ObjectNode document = Json.MAPPER.valueToTree(held);
    output.one(
        document.put("home", host.home().root().toString()).put("takenAt", takenAt.toString()),
        summary(held));
  }

  private static RestoredWork loadDatabase(Host host, Restoration restoration)
      throws IOException, InterruptedException {
    RestoredWork.requireKnown(HomeDatabase.migrationsIn(host.tools(), restoration.dump()));
    String url = ConfigFile.load(restoration.config(), host.env()).servers().postgresUrl();
    try (var server = HomeDatabase.open(restoration.staged(), host.tools(), url)) {
      server.load(restoration.dump());
      try (var database = new Database(server.url())) {
        return RestoredWork.hold(database, restoration.manifest().takenAt());
      }
    }
  }

  private static Table summary(RestoredWork held) {
    return new Table()
        .column("Restored", "home")
        .timeColumn("As of", "takenAt")
        .column("Open sessions", _ -> String.join("\n", held.sessions()))
        .column("Open runs", _ -> String.join("\n", held.runs()))
        .column("Paused schedules", _ -> String.join("\n", held.schedules()))
        .column("Held notifications", _ -> held.letters() == 0 ? "" : held.letters() + "")
        .column(
            "Next",
            _ ->
                """
                Agents are paused, since what they did after the backup is not in it.
                Stop what must not happen twice, and then run `reeve resume`.\
                """
                    + (held.schedules().isEmpty()
                        ? ""
                        : "\nEach schedule waits for its own `reeve triggers resume`."));
  }
}
