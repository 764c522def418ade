package dev.reeve.cli.server;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.ConfigFile;
import dev.reeve.base.json.Json;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import dev.reeve.stack.Backup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "backup",
    description = {
      "Save the home and its database in one file, whether Reeve runs or not.",
      "The file holds your secrets and their key, so guard it as you do the home."
    })
public final class BackupCommand implements Callable<Integer> {
  private static final DateTimeFormatter NAME =
      DateTimeFormatter.ofPattern("'reeve-'yyyyMMdd-HHmmss'.tar.zst'").withZone(ZoneOffset.UTC);

  @Mixin private Output output;

  @Parameters(paramLabel = "PATH", description = "A new file, or a directory to make one in.")
  private Path path = Path.of("");

  @Override
  public Integer call() throws InterruptedException {
    var host = new Host(System.getenv());
    host.home().requireMade();
    Config.Servers servers = ConfigFile.load(host.home().config(), host.env()).servers();
    new DatabaseSource(host).require(servers);
    Backup backup =
        Backup.take(
            host.home(),
            host.tools(),
            servers.postgresUrl(),
            Files.isDirectory(path) ? path.resolve(NAME.format(Instant.now())) : path);
    backup.warnings().forEach(warning -> Screen.err().line(Screen.Style.BAD, warning));
    ObjectNode document =
        Json.MAPPER
            .createObjectNode()
            .put("file", backup.file().toString())
            .put("bytes", backup.bytes())
            .put("takenAt", backup.takenAt().toString());
    backup.warnings().forEach(document.putArray("warnings")::add);
    output.say(
        document,
        "Saved %s, %,d bytes. It holds your secrets and their key, so keep it private."
            .formatted(backup.file(), backup.bytes()));
    return 0;
  }
}
