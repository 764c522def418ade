package dev.reeve.cli.service;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import dev.reeve.base.config.TextFile;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "service",
    addMethodSubcommands = false,
    description = "Run Reeve as a systemd service, which starts at boot and outlives logout.")
public final class ServiceCommand {
  private static final Duration START_LIMIT = Duration.ofMinutes(5);
  private static final Duration LOOK_EVERY = Duration.ofMillis(250);

  private final Client client = Client.fromEnvironment();
  private final Unit unit = new Unit(client.home(), System.getenv());
  private final Systemd systemd = new Systemd(unit.name());

  static final class InstallOptions {
    @Option(
        names = "--env",
        paramLabel = "NAME",
        description = "Give it this variable too, besides those that Reeve's settings name.")
    private List<String> variables = new ArrayList<>();

    @Option(names = "--no-start", description = "Only write the files.")
    private boolean noStart;
  }

  @Command(
      name = "install",
      description = "Write the unit, with this shell's keys and PATH, and start or restart it.")
  void install(@Mixin InstallOptions options, @Mixin Output output) throws InterruptedException {
    client.home().prepare();
    Map<String, String> variables =
        ServiceVariables.of(client.home(), System.getenv(), options.variables);
    Path file = unit.variablesFile();
    String before = new TextFile(file.toString(), "invalid_config").read(file).orElse("");
    write(unit.file(), unit.text());
    write(file, ServiceVariables.merged(before, variables));
    output.progress().line("Wrote " + unit.file());
    output.progress().line("Wrote " + file + ", with " + String.join(", ", variables.keySet()));
    if (!options.noStart) {
      start();
    }
    ObjectNode result = described().put("started", !options.noStart);
    variables.keySet().forEach(result.putArray("variables")::add);
    output.say(
        result,
        options.noStart
            ? "Start it with `loginctl enable-linger` and `systemctl --user enable --now %s`."
                .formatted(unit.name())
            : "Reeve is running as %s, and goes on after you log out.".formatted(unit.name()));
  }

  @Command(name = "uninstall", description = "Stop the service and remove it. Its data stays.")
  void uninstall(@Mixin Output output) throws InterruptedException {
    boolean installed = Files.exists(unit.file());
    Path link = unit.file().resolveSibling("default.target.wants").resolve(unit.name());
    // One that was only written can be removed where no systemd runs.
    boolean known = Files.exists(link, LinkOption.NOFOLLOW_LINKS) || (installed && isRunning());
    if (known) {
      systemd.stop();
    }
    try {
      Files.deleteIfExists(unit.file());
      Files.deleteIfExists(unit.variablesFile());
    } catch (IOException e) {
      throw Failure.unavailable("not_writable", "The service's files cannot be removed: " + e);
    }
    if (known) {
      systemd.reload();
    }
    output.say(
        described().put("removed", installed),
        installed ? "Removed " + unit.name() + "." : "This home has no service.");
  }

  private void start() throws InterruptedException {
    if (!systemd.lingers()) {
      systemd.linger();
    }
    systemd.start();
    Instant deadline = Instant.now().plus(START_LIMIT);
    while (!client.server().isReady()) {
      if (!systemd.isRunning() || Instant.now().isAfter(deadline)) {
        throw Failure.unavailable(
            "start_failed",
            "The service did not start. See `journalctl --user --unit %s`.".formatted(unit.name()));
      }
      Thread.sleep(LOOK_EVERY);
    }
  }

  private boolean isRunning() throws InterruptedException {
    try {
      return systemd.isRunning();
    } catch (Failure _) {
      return false;
    }
  }

  private ObjectNode described() {
    return Json.MAPPER
        .createObjectNode()
        .put("unit", unit.name())
        .put("file", unit.file().toString());
  }

  /** In one step, and for its owner alone. */
  private static void write(Path file, String text) {
    try {
      Path directory = Files.createDirectories(requireNonNull(file.getParent()));
      Files.move(
          Files.writeString(Files.createTempFile(directory, ".new-", ""), text), file, ATOMIC_MOVE);
    } catch (IOException e) {
      throw Failure.unavailable("not_writable", file + " cannot be written: " + e);
    }
  }
}
